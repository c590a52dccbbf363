package dev.jceed;

import static java.util.Objects.requireNonNull;

import dev.jceed.device.DeviceException;
import dev.jceed.internal.assembly.CoordinateList;
import dev.jceed.internal.assembly.MatrixBlock;
import dev.jceed.internal.assembly.PointBlocks;
import dev.jceed.internal.assembly.SizeLimits;
import dev.jceed.internal.model.ElementMap;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a linear {@link Operator}'s matrix, from {@link Operator#assembly}.
 *
 * <p>Values are computed on the device, queued like an apply, and from the parameters and passive vectors of that moment.
 * Passive outputs are not written. The kernels and tables of each kind are built at its first use, and released when the
 * operator closes.
 *
 * <p>Every method throws {@link IllegalArgumentException} if the physics is not linear in its active inputs, for which
 * see {@link Operator#linearize}; if a part of a composite reads what another writes; or if the result is too large for
 * memory or for an index, with its size. A first use throws {@link DeviceException} if the compiler fails or too little
 * memory is free; it then leaves nothing behind, and can be tried again.
 */
public final class Assembly {
    /** The pattern, the sorted copy of it, and each entry's place. */
    private static final int BYTES_TO_COMPRESS = 20;

    /** A value in coordinate order, and its place. */
    private static final int BYTES_TO_SUM = Double.BYTES + Integer.BYTES;

    private final Operator operator;
    private final Workshop shop;
    private final Map<String, Operator> recipes = new HashMap<>();
    private @Nullable LinearTerms terms;
    private @Nullable PointBlocks pointBlocks;
    private @Nullable CompressedPattern compressed;
    private int @Nullable [] compressedPlaces;

    Assembly(Operator operator, Workshop shop) {
        this.operator = operator;
        this.shop = shop;
    }

    /** Overwrites a vector of the operator's own layout with the diagonal, exactly, whatever the orientation. */
    public void diagonal(CeedVector target) {
        diagonalRecipe().applyTo(target);
    }

    /** As {@link #diagonal}, summing into the target. */
    public void addDiagonal(CeedVector target) {
        diagonalRecipe().addTo(target);
    }

    private Operator diagonalRecipe() {
        return recipe("diagonal", () -> terms().square(), recipe -> terms().forEachBlock(recipe::addDiagonal));
    }

    /**
     * Where the values of {@link #pointBlockDiagonal} belong. The active restrictions must have offsets.
     *
     * <p>There is a block for each node that they reach, by ascending offset, as {@code [output component][input
     * component]}.
     */
    public CoordinatePattern pointBlockPattern() {
        return explaining("point blocks", () -> {
            PointBlocks blocks = pointBlocks();
            return new CoordinatePattern(
                    SizeLimits.onHeap("the point blocks", blocks.length(), 2 * Integer.BYTES, blocks::coordinates));
        });
    }

    /** The number of values of {@link #pointBlockDiagonal}. */
    public long pointBlockLength() {
        return explaining("point blocks", () -> pointBlocks().length());
    }

    /** Overwrites a vector with the entries that join the components of one node. */
    public void pointBlockDiagonal(CeedVector target) {
        pointBlockRecipe().applyTo(target);
    }

    /** As {@link #pointBlockDiagonal}, summing into the target. */
    public void addPointBlockDiagonal(CeedVector target) {
        pointBlockRecipe().addTo(target);
    }

    private Operator pointBlockRecipe() {
        return recipe(
                "point blocks",
                () -> (long) pointBlocks().length(),
                recipe -> terms().forEachBlock((term, block) -> recipe.addPointBlocks(term, block, pointBlocks())));
    }

    private PointBlocks pointBlocks() {
        if (pointBlocks == null) {
            long length = terms().square();
            List<ElementMap.Offsets> maps = terms().blocks().stream()
                    .flatMap(block -> Stream.of(block.in().map(), block.out().map()))
                    .distinct()
                    .map(map -> {
                        if (map instanceof ElementMap.Offsets offsets) {
                            return offsets;
                        }
                        throw new IllegalArgumentException("its active restrictions must have offsets");
                    })
                    .toList();
            pointBlocks = SizeLimits.onHeap(
                    "the table of its nodes",
                    (double) length,
                    3 * Integer.BYTES,
                    () -> new PointBlocks(maps, (int) length));
        }
        return pointBlocks;
    }

    /**
     * The restriction of what {@link #qfunction} gives. Number the slots of the active inputs, and the O slots of the
     * active outputs, in the order of declaration: component {@code i * O + o} is the derivative of output o by input i.
     *
     * @throws IllegalArgumentException also for a composite, each of whose parts has its own
     */
    public Restriction qfunctionLayout() {
        return explaining("QFunction", this::layout);
    }

    private Restriction layout() {
        if (!operator.parts().isEmpty()) {
            throw new IllegalArgumentException("it is a composite; assemble that of each of its parts()");
        }
        return Recipe.coefficientLayout(terms().terms().getFirst());
    }

    /** Overwrites a vector of {@link #qfunctionLayout} with the physics' matrix at each point, as it is now. */
    public void qfunction(CeedVector target) {
        recipe(
                        "QFunction",
                        () -> layout().length(),
                        recipe -> recipe.addCoefficients(terms().terms().getFirst(), layout()))
                .applyTo(target);
    }

    /** The number of values of {@link #coordinateValues}: all entries of all elements' matrices, zeros included. */
    public long coordinateLength() {
        return explaining("matrix", this::entries);
    }

    private long entries() {
        return entries(Double.BYTES);
    }

    private long entries(int deviceBytesEach) {
        List<MatrixBlock> blocks = terms().blocks();
        blocks.forEach(Recipe::checkNotRagged);
        double count = blocks.stream().mapToDouble(MatrixBlock::entries).sum();
        return SizeLimits.inMemory(
                "the matrix", count, deviceBytesEach, shop.backend().capacity());
    }

    /**
     * Where the values of {@link #coordinateValues} belong. It is computed on the host, at each call, and never changes.
     * The order is libCEED's: part, input space, output space, element, input component, output component, row, column.
     */
    public CoordinatePattern coordinatePattern() {
        return explaining("matrix", () -> fromCoordinates(entries(), 2 * Integer.BYTES, CoordinatePattern::new));
    }

    private <T> T fromCoordinates(long count, int heapBytesEach, Function<CoordinateList, T> maker) {
        SizeLimits.index("a vector of the matrix", Math.max(terms().rows(), terms().columns()) + 1);
        return SizeLimits.onHeap(
                "the matrix",
                (double) count,
                heapBytesEach,
                () -> maker.apply(CoordinateList.of(terms().blocks(), (int) count)));
    }

    /** Overwrites a vector with the entries of the elements' matrices, orientation included. */
    public void coordinateValues(CeedVector target) {
        recipe("matrix", this::entries, this::addEntries).applyTo(target);
    }

    private void addEntries(Recipe recipe) {
        long count = entries();
        long[] start = {0};
        terms().forEachBlock((term, block) -> {
            recipe.addEntries(term, block, start[0], count);
            start[0] += (long) block.entries();
        });
    }

    /** Where the values of {@link #compressedValues} belong. It is computed once, on the host. */
    public CompressedPattern compressedPattern() {
        return explaining("matrix", this::compressed);
    }

    private CompressedPattern compressed() {
        if (compressed == null) {
            CoordinateList.Compressed rows = fromCoordinates(
                    entries(BYTES_TO_SUM), BYTES_TO_COMPRESS, all -> all.compress((int) terms().rows()));
            compressedPlaces = rows.places();
            compressed = new CompressedPattern(rows.rowStarts(), rows.columns(), (int) terms().columns());
        }
        return compressed;
    }

    /** Overwrites a vector with the matrix as compressed rows, each entry's terms summed. */
    public void compressedValues(CeedVector target) {
        recipe(
                        "compressed matrix",
                        () -> (long) compressed().size(),
                        recipe -> recipe.addSummed(() -> addEntries(recipe), requireNonNull(compressedPlaces)))
                .applyTo(target);
    }

    /**
     * Writes the matrix in Matrix Market's coordinate format, each entry once, through a {@link FileReplacement}.
     *
     * @throws IOException if the file cannot be written; one that was there is then as it was
     */
    public void writeMatrixMarket(Path file) throws IOException {
        CompressedPattern pattern = compressedPattern();
        try (CeedVector values = shop.vector("the values of a matrix", pattern.size())) {
            compressedValues(values);
            try (VectorView view = values.read()) {
                FileReplacement.write(file, out -> MatrixMarket.write(out, pattern, view));
            }
        }
    }

    /**
     * Builds the approximate inverse of each element's matrix by fast diagonalisation, summed over the elements and over
     * a composite's parts. It holds for the parameters and passive vectors of this moment, and does not need this
     * operator afterwards.
     *
     * @throws IllegalArgumentException also unless the active fields of each part share one restriction and one tensor
     *     basis, with weights at no fewer points than it has nodes
     */
    public Operator elementInverse() {
        return elementInverse(Arena.global());
    }

    /** As {@link #elementInverse()}, to be closed with the arena. */
    public Operator elementInverse(Arena arena) {
        return explaining("element inverse", () -> ElementInverse.build(operator, terms(), arena));
    }

    private LinearTerms terms() {
        if (terms == null) {
            terms = LinearTerms.of(operator);
        }
        return terms;
    }

    private Operator recipe(String what, Supplier<Long> length, Consumer<Recipe> steps) {
        String name = what + " of " + operator.name();
        return explaining(
                what,
                () -> recipes.computeIfAbsent(
                        what,
                        _ -> shop.operator(name, Arena.global(), own -> {
                            Recipe recipe = new Recipe(own, name, length.get());
                            steps.accept(recipe);
                            return recipe.finish();
                        })));
    }

    /** Runs a step under the lock, and says in its refusal what was asked of which operator. */
    private <T> T explaining(String what, Supplier<T> step) {
        return shop.owner().call(() -> {
            try {
                operator.independentTerms();
                return step.get();
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(
                        "cannot assemble the " + what + " of " + operator + ": " + e.getMessage(), e);
            } catch (DeviceException e) {
                throw new DeviceException("cannot assemble the " + what + " of " + operator + ": " + e.getMessage(), e);
            }
        });
    }
}
