package dev.jceed;

import static java.util.Objects.requireNonNull;

import dev.jceed.Definition.Wire;
import dev.jceed.internal.model.ElementMap;
import dev.jceed.internal.physics.PhysicsBody;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Builds a level of p-multigrid under an {@link Operator}, from {@link Operator#coarsen}. It is for one thread.
 *
 * <p>Each part of a composite that has an active output needs a coarse space of its own. For any other operator, the part is the operator itself.
 * The active fields of a part must all have one restriction and one basis.
 */
public final class Coarsening {
    private final Operator fine;
    private final List<Operator> parts;
    private final Map<Operator, ActiveSpace> spaces = new HashMap<>();
    private final Map<Operator, Basis> transfers = new HashMap<>();
    private final Set<Operator> skipped = new HashSet<>();
    private @Nullable CeedVector multiplicity;

    Coarsening(Operator fine) {
        this.fine = fine;
        parts = fine.parts().isEmpty() ? List.of(fine) : fine.parts();
    }

    /** As {@link #space(Operator, Restriction, Basis)}, for an operator that is no composite. */
    public Coarsening space(Restriction restriction, Basis basis) {
        return space(fine, restriction, basis);
    }

    /**
     * Gives a part its coarse space, on the same elements. The basis has the fine one's quadrature.
     *
     * @throws IllegalArgumentException if the operator has no such part
     */
    public Coarsening space(Operator part, Restriction restriction, Basis basis) {
        spaces.put(
                checked(part),
                new ActiveSpace(requireNonNull(restriction, "restriction"), requireNonNull(basis, "basis")));
        return this;
    }

    /** Gives a part the basis whose nodes are the coarse ones and whose points the fine, in place of their {@link Basis#projection}. */
    public Coarsening transfer(Operator part, Basis coarseToFine) {
        transfers.put(checked(part), requireNonNull(coarseToFine, "coarseToFine"));
        return this;
    }

    /** Leaves a part out of the transfers and their multiplicity, as suits faces whose nodes the cells already have. */
    public Coarsening skipTransfer(Operator part) {
        skipped.add(checked(part));
        return this;
    }

    /** How many processes have each entry of the fine vector, if not one. It is read when the level is built. */
    public Coarsening multiplicity(CeedVector counts) {
        multiplicity = requireNonNull(counts, "counts");
        return this;
    }

    private Operator checked(Operator part) {
        if (!parts.contains(part)) {
            throw new IllegalArgumentException(part
                    + (part.equals(fine) ? " is a composite; name each of its parts()" : " is no part of " + fine));
        }
        return part;
    }

    /**
     * Builds the level. If this fails, nothing is left behind.
     *
     * @throws IllegalStateException if a part has no coarse space
     * @throws IllegalArgumentException if a coarse space, a transfer or the multiplicity does not fit, every part is
     *     skipped, or a restriction of the transfers is curl-oriented
     */
    public CoarseLevel build() {
        return build(Arena.global());
    }

    /** As {@link #build()}, to be closed with the arena. */
    public CoarseLevel build(Arena arena) {
        return fine.context().within("the multigrid level under " + fine, arena, shop -> {
            fine.independentTerms();
            // A part with no active output only keeps state, which is the fine operator's business.
            List<Operator> adding = parts.stream()
                    .filter(part -> part.onlyTerm().definition.hasActive(true))
                    .toList();
            if (adding.isEmpty()) {
                throw new IllegalArgumentException(fine + " has no active output");
            }
            List<Operator> moving = adding.stream()
                    .distinct()
                    .filter(part -> !skipped.contains(part))
                    .toList();
            if (moving.isEmpty()) {
                throw new IllegalArgumentException("every part of " + fine + " is left out of the transfers");
            }
            Operator coarse = like(shop, "coarse " + fine.name(), adding, this::coarse);
            CeedVector shares = shares(shop, moving);
            return new CoarseLevel(
                    shop.owner(),
                    coarse,
                    like(shop, "prolongation to " + fine.name(), moving, part -> transfer(shop, part, shares, true)),
                    like(shop, "restriction from " + fine.name(), moving, part -> transfer(shop, part, shares, false)));
        });
    }

    private Operator like(Workshop shop, String name, List<Operator> members, Function<Operator, Definition> define) {
        return shop.operator(
                name,
                Arena.global(),
                own -> own.asLike(fine, name, members.stream().map(define).toList()));
    }

    private ActiveSpace coarseSpace(Operator part) {
        ActiveSpace space = spaces.get(part);
        if (space == null) {
            throw new IllegalStateException(part + " has no coarse space; give it one with space(...)");
        }
        return space;
    }

    private Definition coarse(Operator part) {
        SingleAction term = part.onlyTerm();
        Basis finer = ActiveSpace.of(term).basis();
        ActiveSpace space = coarseSpace(part);
        if (term.definition.locations() == null && !finer.mayHaveThePointsOf(space.basis())) {
            throw new IllegalArgumentException("the coarse space of " + part + " has the " + space.basis()
                    + ", but needs the quadrature of the " + finer);
        }
        List<Wire> all = term.definition.wires();
        List<Integer> dropped = IntStream.range(0, all.size())
                .filter(i -> all.get(i).field().output() && !all.get(i).isActive())
                .boxed()
                .toList();
        List<Wire> wires = new ArrayList<>();
        for (Wire wire : all) {
            if (wire.isActive()) {
                wires.add(new Wire(wire.field(), space.restriction(), space.basis(), null));
            } else if (!wire.field().output()) {
                wires.add(wire);
            }
        }
        PhysicsBody physics = dropped.isEmpty()
                ? term.definition.physics()
                : term.definition.physics().withoutOutputs(dropped);
        Definition definition = term.definition.derive(term.life, physics, wires);
        Connections.check("coarse " + part.name(), definition);
        return definition;
    }

    /** One over the number of elements, of all processes, that have each fine entry; 0 where there are none. */
    private CeedVector shares(Workshop shop, List<Operator> moving) {
        CeedVector shares = shop.vector(
                "the shares of the fine nodes",
                ActiveSpace.of(moving.getFirst().onlyTerm()).restriction().length());
        shares.fill(0);
        for (Operator part : moving) {
            try (Operator count = Stages.multiplicity(
                            shop::builder, ActiveSpace.of(part.onlyTerm()).restriction())
                    .build()) {
                count.addTo(shares);
            }
        }
        if (multiplicity != null) {
            if (multiplicity.length() != shares.length()) {
                throw new IllegalArgumentException("the multiplicity of " + fine + " needs " + shares.length()
                        + " entries, but got " + multiplicity);
            }
            shares.pointwiseProduct(shares, multiplicity);
        }
        shares.reciprocal();
        return shares;
    }

    private Definition transfer(Workshop shop, Operator part, CeedVector shares, boolean up) {
        ActiveSpace finer = ActiveSpace.of(part.onlyTerm());
        ActiveSpace coarser = coarseSpace(part);
        for (ActiveSpace space : List.of(finer, coarser)) {
            if (space.restriction().map() instanceof ElementMap.Offsets map
                    && map.orientation() != null
                    && map.orientation().band() > 1) {
                throw new IllegalArgumentException(
                        "the transfers of " + part + " cannot use a curl-oriented restriction");
            }
        }
        Basis between = transfers.containsKey(part) ? transfers.get(part) : between(coarser.basis(), finer.basis());
        if (between.nodeCount() != coarser.basis().nodeCount()
                || between.pointCount() != finer.basis().nodeCount()) {
            throw new IllegalArgumentException("the transfer of " + part + " needs "
                    + coarser.basis().nodeCount() + " nodes and "
                    + finer.basis().nodeCount() + " points an element, but got the " + between);
        }
        int components = finer.restriction().components();
        return shop.builder(Gallery.scale(components, up ? Eval.INTERP : Eval.NONE, up ? Eval.NONE : Eval.INTERP))
                .active(up ? "input" : "output", coarser.restriction(), between)
                .active(up ? "output" : "input", finer.restriction())
                .passive("scale", finer.restriction().unoriented(), shares)
                .definition();
    }

    /** Between Lagrange bases the fit is an interpolation, which needs no quadrature. */
    private static Basis between(Basis coarser, Basis finer) {
        return coarser.isTensorLagrange() && finer.isTensorLagrange() && finer.degree() >= Math.max(1, coarser.degree())
                ? Basis.lagrange(finer.dimension(), coarser.degree(), Quadrature.gaussLobatto(finer.degree() + 1))
                : Basis.projection(coarser, finer);
    }
}
