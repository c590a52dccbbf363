package dev.jceed;

import static java.util.Objects.requireNonNull;

import dev.jceed.internal.derived.ActiveSpace;
import dev.jceed.internal.derived.CoarseLevelBuilder;
import dev.jceed.internal.model.NamedBasis;
import dev.jceed.internal.operator.OperatorFactory;
import dev.jceed.internal.operator.OperatorTerm;
import dev.jceed.internal.vector.VectorState;
import java.lang.foreign.Arena;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Builds a level of p-multigrid under an {@link Operator}, from {@link Operator#coarsen}. It is for one thread.
 *
 * <p>Each part of a composite that has an active output needs a coarse space of its own. For any other operator, the part is the operator itself.
 * The active fields of a part must all have one restriction and one basis.
 */
public final class Coarsening {
    private final Operator fine;
    private final Map<OperatorTerm, ActiveSpace> spaces = new HashMap<>();
    private final Map<OperatorTerm, NamedBasis> transfers = new HashMap<>();
    private final Set<OperatorTerm> skipped = new HashSet<>();
    private @Nullable VectorState multiplicity;

    Coarsening(Operator fine) {
        this.fine = fine;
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
                new ActiveSpace(requireNonNull(restriction, "restriction").map, requireNonNull(basis, "basis").named));
        return this;
    }

    /** Gives a part the basis whose nodes are the coarse ones and whose points the fine, in place of their {@link Basis#projection}. */
    public Coarsening transfer(Operator part, Basis coarseToFine) {
        transfers.put(checked(part), requireNonNull(coarseToFine, "coarseToFine").named);
        return this;
    }

    /** Leaves a part out of the transfers and their multiplicity, as suits faces whose nodes the cells already have. */
    public Coarsening skipTransfer(Operator part) {
        skipped.add(checked(part));
        return this;
    }

    /** How many processes have each entry of the fine vector, if not one. It is read when the level is built. */
    public Coarsening multiplicity(CeedVector counts) {
        multiplicity = requireNonNull(counts, "counts").state;
        return this;
    }

    private OperatorTerm checked(Operator part) {
        if (fine.parts().isEmpty() ? !part.equals(fine) : !fine.parts().contains(part)) {
            throw new IllegalArgumentException(part
                    + (part.equals(fine) ? " is a composite; name each of its parts()" : " is no part of " + fine));
        }
        return part.built.onlyTerm();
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
        String name = "the multigrid level under " + fine;
        OperatorFactory factory = fine.built.factory.root();
        return factory.within(
                name, arena, own -> new CoarseLevel(own.owner(), builder().build(own)));
    }

    /**
     * Builds only the level's {@link CoarseLevel#coarse} operator, for a caller that has its own transfers.
     *
     * @throws IllegalStateException if a part has no coarse space
     * @throws IllegalArgumentException if a coarse space does not fit
     */
    public Operator buildCoarse(Arena arena) {
        String name = "coarse " + fine.built.name;
        return fine.built
                .factory
                .root()
                .operator(name, arena, own -> new Operator(builder().asCoarse(own, name)));
    }

    private CoarseLevelBuilder builder() {
        return new CoarseLevelBuilder(fine.built, spaces, transfers, skipped, multiplicity);
    }
}
