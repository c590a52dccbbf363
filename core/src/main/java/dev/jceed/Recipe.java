package dev.jceed;

import dev.jceed.Definition.Binding;
import dev.jceed.Definition.Wire;
import dev.jceed.internal.assembly.EntryScatter;
import dev.jceed.internal.assembly.EntrySelection;
import dev.jceed.internal.assembly.MatrixBlock;
import dev.jceed.internal.assembly.PointBlocks;
import dev.jceed.internal.assembly.Products;
import dev.jceed.internal.assembly.SizeLimits;
import dev.jceed.internal.model.ElementMap;
import dev.jceed.internal.model.NodeTable;
import dev.jceed.internal.model.Tabulation;
import dev.jceed.internal.physics.PhysicsBody;
import dev.jceed.internal.plan.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Collects the ordinary operators that together assemble something. They have no active input, their physics gives the
 * coefficients of a linear operator's physics, and run in order they leave the result in their active output.
 */
final class Recipe {
    private final Workshop shop;
    private final String name;
    private final long length;
    private final List<Operator> steps = new ArrayList<>();

    /** Where the result goes, if not to the active output. */
    private @Nullable CeedVector destination;

    /** The workshop's owner becomes the whole. */
    Recipe(Workshop shop, String name, long length) {
        this.shop = shop;
        this.name = name;
        this.length = length;
    }

    /** The whole, with {@link Operator#applyTo}. */
    Operator finish() {
        if (steps.isEmpty()) {
            // Nothing adds to the result, which is still zeroed.
            QFunction zero = QFunction.named(name).output("zero", 1, Eval.NONE).body(_ -> {});
            Restriction nothing = Restriction.strided(0, 1, 1, length, new Restriction.Strides(0, 0, 0));
            steps.add(shop.builder(zero).active("zero", nothing).build());
        }
        return shop.asComposite(name, steps, true);
    }

    static Restriction coefficientLayout(SingleAction term) {
        int size = SizeLimits.index("the matrix at one point", (double) slots(term, false) * slots(term, true));
        Stage stage = term.plan.whole();
        return stage.cells()
                .map(cells -> new Restriction(new ElementMap.Points(cells, size, true)))
                .orElseGet(() -> Restriction.pointData(stage.elements(), stage.points(), size));
    }

    private static int slots(SingleAction term, boolean output) {
        return term.definition.active(output).stream()
                .mapToInt(field -> term.definition.wires().get(field).field().size())
                .sum();
    }

    /** The coefficients themselves, with component {@code input slot * output slots + output slot}. */
    void addCoefficients(SingleAction term, Restriction layout) {
        List<Wire> wires = term.definition.wires();
        List<List<PhysicsBody.Entry>> slots = new ArrayList<>();
        for (int in : term.definition.active(false)) {
            for (int i = 0; i < wires.get(in).field().size(); i++) {
                for (int out : term.definition.active(true)) {
                    for (int o = 0; o < wires.get(out).field().size(); o++) {
                        slots.add(List.of(new PhysicsBody.Entry(out, o, in, i)));
                    }
                }
            }
        }
        Wire output = output(slots.size(), layout.map(), null, null);
        steps.add(shop.operator(name, coefficients(term, List.of(slots), List.of(output))));
    }

    void addDiagonal(SingleAction term, MatrixBlock block) {
        if (block.isNodal()) {
            ElementMap map = block.out().map() instanceof ElementMap.Offsets offsets
                    ? offsets.with(null)
                    : block.out().map();
            integrate(term, Products.ofDiagonal(block), map, null, c -> c, c -> c);
        } else {
            addSelected(term, block, EntrySelection.DIAGONAL);
        }
    }

    void addPointBlocks(SingleAction term, MatrixBlock block, PointBlocks blocks) {
        int components = block.in().components();
        if (block.isNodal()) {
            ElementMap map = blocks.of((ElementMap.Offsets) block.in().map());
            integrate(term, Products.ofDiagonal(block), map, null, c -> c / components, c -> c % components);
        } else {
            addSelected(term, block, blocks);
        }
    }

    /** Computes the entries of the elements' matrices that matter, and sums them into their places. */
    private void addSelected(SingleAction term, MatrixBlock block, EntrySelection selection) {
        SizeLimits.index(
                "the vector of spaces that differ or whose elements mix their nodes",
                block.in().map().length());
        if (!block.spacesMeet()) {
            return;
        }
        checkNotRagged(block);
        boolean atPoints = term.definition.locations() != null;
        EntryScatter transfer = EntryScatter.selecting(block, selection, atPoints);
        if (transfer.sources().length == 0) {
            return;
        }
        long count = block.elements() * block.componentPairs() * transfer.pairs().length;
        CeedVector entries = shop.vector("the element matrices", count);
        if (atPoints) {
            addMatrices(term, block, 0, count, entries);
        } else {
            ElementMap map =
                    new ElementMap.PointData(block.elements(), transfer.pairs().length, block.componentPairs());
            integratePairs(term, Products.of(block, transfer.pairs()), map, entries);
        }
        addTransfer(entries, transfer, length);
    }

    /** Adds a block's entries in coordinate order, from {@code start} of {@code count} in all. */
    void addEntries(SingleAction term, MatrixBlock block, long start, long count) {
        if (!block.isOriented()) {
            addMatrices(term, block, start, count, destination);
            return;
        }
        SizeLimits.index("a matrix with oriented restrictions", count);
        EntryScatter transfer = EntryScatter.orienting(block, (int) start);
        CeedVector entries = shop.vector("the element matrices", (long) block.entries());
        addMatrices(term, block, 0, entries.length(), entries);
        addTransfer(entries, transfer, count);
    }

    /** Makes the entries that {@code coordinateOrder} adds go to scratch, and then sums each into its place. */
    void addSummed(Runnable coordinateOrder, int[] places) {
        if (places.length == 0) {
            return;
        }
        CeedVector entries = shop.vector("the entries in coordinate order", places.length);
        destination = entries;
        coordinateOrder.run();
        destination = null;
        steps.add(shop.builder(Gallery.identity(1, Eval.NONE, Eval.NONE))
                .named(name)
                .passive("input", Restriction.byElement(places.length, 1, 1), entries)
                .active("output", listed(places, length))
                .build());
    }

    static void checkNotRagged(MatrixBlock block) {
        if (block.isRagged()) {
            throw new IllegalArgumentException(
                    "an active field at the points of Restriction.atPoints has no element matrix");
        }
    }

    private void addMatrices(
            SingleAction term, MatrixBlock block, long start, long count, @Nullable CeedVector target) {
        int size = SizeLimits.index(
                "an element's matrix", (double) block.rows() * block.columns() * block.componentPairs());
        Products products = Products.ofAll(block);
        NodeTable places = new NodeTable(products.places());
        integratePairs(
                term,
                products,
                new ElementMap.Patterned(block.elements(), size / places.size(), count, start, places),
                target);
    }

    private void addTransfer(CeedVector entries, EntryScatter transfer, long count) {
        Operator.Builder sum = shop.builder(Gallery.scale(1, Eval.NONE, Eval.NONE))
                .named(name)
                .passive("input", listed(transfer.sources(), entries.length()), entries)
                .passive(
                        "scale",
                        Restriction.byElement(transfer.factors().length, 1, 1),
                        shop.vector("the factors of an orientation", transfer.factors()));
        Restriction targets = listed(transfer.targets(), count);
        steps.add((destination == null ? sum.active("output", targets) : sum.passive("output", targets, destination))
                .build());
    }

    private static Restriction listed(int[] positions, long vectorLength) {
        return new Restriction(new ElementMap.Offsets(1, 1, 1, vectorLength, new NodeTable(positions), null));
    }

    private void integratePairs(SingleAction term, Products products, ElementMap map, @Nullable CeedVector target) {
        int outputs = products.block().out().components();
        integrate(term, products, map, target, c -> c % outputs, c -> c / outputs);
    }

    private void integrate(
            SingleAction term,
            Products products,
            ElementMap map,
            @Nullable CeedVector target,
            IntUnaryOperator out,
            IntUnaryOperator in) {
        Binding binding = target == null ? null : new Binding(target, false);
        Function<Products, Definition> pass = group -> {
            List<Products> fields = term.definition.locations() == null ? List.of(group) : group.byPart();
            return coefficients(
                    term,
                    fields.stream()
                            .map(field -> field.slots(map.components(), out, in))
                            .toList(),
                    fields.stream()
                            .map(field -> output(field.parts().size() * map.components(), map, field.basis(), binding))
                            .toList());
        };
        fewestPasses(products, pass).forEach(definition -> steps.add(shop.operator(name, definition)));
    }

    /** Several passes that fit the tier beat one on a slower tier, which would store its coefficients at every point. */
    private List<Definition> fewestPasses(Products products, Function<Products, Definition> pass) {
        int parts = products.parts().size();
        int mostPasses = products.byPart().size();
        return IntStream.rangeClosed(1, mostPasses)
                .map(passes -> Math.ceilDiv(parts, passes))
                .distinct()
                .mapToObj(size -> products.inGroupsOf(size).stream().map(pass).toList())
                .filter(passes -> mostPasses == 1
                        || passes.stream().allMatch(one -> shop.backend().fits(one.plan(name))))
                .findFirst()
                .orElseGet(() -> List.of(pass.apply(products)));
    }

    private static Wire output(int size, ElementMap map, @Nullable Tabulation basis, @Nullable Binding binding) {
        QFunction.Field field = new QFunction.Field("entries", size, basis == null ? Eval.NONE : Eval.INTERP, true);
        return new Wire(field, new Restriction(map), basis == null ? null : Basis.of("products", basis), binding);
    }

    private static Definition coefficients(
            SingleAction term, List<List<List<PhysicsBody.Entry>>> slots, List<Wire> outputs) {
        Definition source = term.definition;
        List<Wire> wires = new ArrayList<>(source.wires().stream()
                .filter(wire -> !wire.isActive() && !wire.field().output())
                .toList());
        wires.addAll(outputs);
        PhysicsBody coefficients = source.physics().coefficients(source.active(false), slots);
        return source.derive(term.life, coefficients, wires);
    }
}
