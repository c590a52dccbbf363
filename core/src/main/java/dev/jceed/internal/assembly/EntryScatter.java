package dev.jceed.internal.assembly;

import dev.jceed.internal.model.ElementMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * The sums that take entries of unoriented element matrices to their places in a result: term i adds {@code factors[i]}
 * times the entry {@code sources[i]} to {@code targets[i]}.
 *
 * @param pairs the pairs {@code row * columns + column} that are needed; the entries are {@code [element][component
 *     pair][pair]}
 */
@SuppressWarnings("ArrayRecordComponent") // a carrier that is never compared
public record EntryScatter(int[] pairs, int[] sources, int[] targets, double[] factors) {
    /** A source, a target, a factor, and the copies of them that are made on the way to the device. */
    private static final int BYTES_PER_TERM = 48;

    /** Applies the orientation to a block's matrices, whose entries start at {@code start} of the result. */
    public static EntryScatter orienting(MatrixBlock block, int start) {
        return SizeLimits.onHeap(
                "the oriented element matrices", block.entries(), BYTES_PER_TERM, () -> orient(block, start));
    }

    private static EntryScatter orient(MatrixBlock block, int start) {
        Builder terms = new Builder(block, true);
        int target = start;
        for (int e = 0; e < block.elements(); e++) {
            for (int pair = 0; pair < block.componentPairs(); pair++) {
                for (int entry = 0; entry < block.rows() * block.columns(); entry++) {
                    terms.add(e, pair, entry / block.columns(), entry % block.columns(), target++);
                }
            }
        }
        return terms.build();
    }

    /**
     * Finds whatever adds to the selected entries of the whole matrix, however an element mixes or repeats its nodes.
     *
     * @param allPairs whether the entries will be whole matrices, rather than the pairs that are needed
     */
    public static EntryScatter selecting(MatrixBlock block, EntrySelection selection, boolean allPairs) {
        double rows = (double) block.elements() * block.rows() * block.out().components();
        return SizeLimits.onHeap(
                "the list of the elements' rows", rows, BYTES_PER_TERM, () -> select(block, selection, allPairs));
    }

    private static EntryScatter select(MatrixBlock block, EntrySelection selection, boolean allPairs) {
        Builder terms = new Builder(block, allPairs);
        ElementMap in = block.in().map();
        ElementMap out = block.out().map();
        SizeLimits.index("the element matrices", (double) block.elements() * block.componentPairs());
        for (int element = 0; element < block.elements(); element++) {
            int e = element;
            // By position, the input's component * nodes + node.
            Map<Integer, List<Integer>> columns = new HashMap<>();
            for (int i = 0; i < in.components() * in.nodes(); i++) {
                columns.computeIfAbsent((int) in.position(e, i % in.nodes(), i / in.nodes()), _ -> new ArrayList<>())
                        .add(i);
            }
            for (int o = 0; o < out.components() * out.nodes(); o++) {
                int row = o % out.nodes();
                int component = o / out.nodes();
                selection.inRow((int) out.position(e, row, component), (column, place) -> {
                    for (int i : columns.getOrDefault(column, List.of())) {
                        terms.add(e, i / in.nodes() * out.components() + component, row, i % in.nodes(), place);
                    }
                });
            }
        }
        return terms.build();
    }

    private static final class Builder {
        private final MatrixBlock block;
        private final boolean allPairs;
        private final Map<Integer, Integer> ranks = new LinkedHashMap<>();
        private final IntStream.Builder matrices = IntStream.builder();
        private final IntStream.Builder entries = IntStream.builder();
        private final IntStream.Builder targets = IntStream.builder();
        private final DoubleStream.Builder factors = DoubleStream.builder();

        Builder(MatrixBlock block, boolean allPairs) {
            this.block = block;
            this.allPairs = allPairs;
        }

        void add(int element, int componentPair, int row, int column, int target) {
            block.orient(element, row, column, (m, n, factor) -> {
                int pair = m * block.columns() + n;
                matrices.add(element * block.componentPairs() + componentPair);
                entries.add(allPairs ? pair : ranks.computeIfAbsent(pair, _ -> ranks.size()));
                targets.add(target);
                factors.add(factor);
            });
        }

        EntryScatter build() {
            int[] pairs = allPairs
                    ? IntStream.range(0, block.rows() * block.columns()).toArray()
                    : ranks.keySet().stream().mapToInt(Integer::intValue).toArray();
            SizeLimits.index("the element matrices", (double) block.elements() * block.componentPairs() * pairs.length);
            int[] sources = matrices.build().toArray();
            int[] within = entries.build().toArray();
            Arrays.setAll(sources, i -> sources[i] * pairs.length + within[i]);
            return new EntryScatter(
                    pairs, sources, targets.build().toArray(), factors.build().toArray());
        }
    }
}
