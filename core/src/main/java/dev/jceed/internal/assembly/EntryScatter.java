package dev.jceed.internal.assembly;

import dev.jceed.internal.loop.Ints;
import dev.jceed.internal.loop.Loops;
import dev.jceed.internal.loop.Scans;
import dev.jceed.internal.loop.Workers;
import dev.jceed.internal.model.ElementMap;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * The sums that take entries of unoriented element matrices to their places in a result: term i adds {@code factors[i]}
 * times the entry {@code sources[i]} to {@code targets[i]}.
 *
 * @param pairs the pairs {@code row * columns + column} that are needed, ascending; the entries are {@code
 *     [element][component pair][pair]}
 */
@SuppressWarnings("ArrayRecordComponent") // a carrier that is never compared
public record EntryScatter(int[] pairs, int[] sources, int[] targets, double[] factors) {
    /** A source, a target and a factor. */
    private static final int BYTES_PER_TERM = 16;

    /** Takes an entry of an oriented element matrix, and its place in the result. */
    private interface OrientedEntries {
        void add(int element, int componentPair, int row, int column, int target);
    }

    /** Gives the entries of the elements from one up to another, in order. */
    private interface Search {
        void run(int from, int to, OrientedEntries entries);
    }

    /** Applies the orientation to a block's matrices, whose entries start at {@code start} of the result. */
    public static EntryScatter orienting(MatrixBlock block, int start) {
        int size = block.rows() * block.columns();
        Search all = (from, to, entries) -> {
            for (int e = from, target = start + from * block.componentPairs() * size; e < to; e++) {
                for (int pair = 0; pair < block.componentPairs(); pair++) {
                    for (int entry = 0; entry < size; entry++) {
                        entries.add(e, pair, entry / block.columns(), entry % block.columns(), target++);
                    }
                }
            }
        };
        return SizeLimits.onHeap(
                "the oriented element matrices", block.entries(), BYTES_PER_TERM, () -> collect(block, all, true));
    }

    /**
     * Finds whatever adds to the selected entries of the whole matrix, however an element mixes or repeats its nodes.
     *
     * @param allPairs whether the entries will be whole matrices, rather than the pairs that are needed
     */
    public static EntryScatter selecting(MatrixBlock block, EntrySelection selection, boolean allPairs) {
        double rows = (double) block.elements() * block.rows() * block.out().components();
        SizeLimits.index("the element matrices", (double) block.elements() * block.componentPairs());
        Search selected = (from, to, entries) -> select(block, selection, from, to, entries);
        return SizeLimits.onHeap(
                "the list of the elements' rows", rows, BYTES_PER_TERM, () -> collect(block, selected, allPairs));
    }

    private static void select(MatrixBlock block, EntrySelection selection, int from, int to, OrientedEntries entries) {
        ElementMap in = block.in().map();
        ElementMap out = block.out().map();
        // The position in the upper half, and the input's component * nodes + node in the lower.
        long[] columns = new long[in.components() * in.nodes()];
        for (int element = from; element < to; element++) {
            int e = element;
            Arrays.setAll(columns, i -> in.position(e, i % in.nodes(), i / in.nodes()) << Integer.SIZE | i);
            Arrays.sort(columns);
            for (int o = 0; o < out.components() * out.nodes(); o++) {
                int row = o % out.nodes();
                int component = o / out.nodes();
                selection.inRow((int) out.position(e, row, component), (column, place) -> {
                    int found = Arrays.binarySearch(columns, (long) column << Integer.SIZE);
                    int k = found < 0 ? ~found : found;
                    for (; k < columns.length && columns[k] >>> Integer.SIZE == column; k++) {
                        int i = (int) columns[k];
                        entries.add(e, i / in.nodes() * out.components() + component, row, i % in.nodes(), place);
                    }
                });
            }
        }
    }

    /** Searches twice: to count each element's terms, and to write them. */
    private static EntryScatter collect(MatrixBlock block, Search search, boolean allPairs) {
        int elements = (int) block.elements();
        long work = (long) block.entries();
        int[] next = new int[elements + 1];
        BitSet needed = new BitSet();
        Workers.COMMON.share(elements, work, (from, to) -> {
            BitSet met = new BitSet();
            search.run(
                    (int) from,
                    (int) to,
                    (e, _, row, column, _) -> block.orient(e, row, column, (m, n, _) -> {
                        next[e]++;
                        met.set(m * block.columns() + n);
                    }));
            synchronized (needed) {
                needed.or(met);
            }
        });
        int count = SizeLimits.index("the terms of the element matrices", Scans.exclusive(Loops.host(), Ints.of(next)));
        int[] pairs = (allPairs ? IntStream.range(0, block.rows() * block.columns()) : needed.stream()).toArray();
        SizeLimits.index("the element matrices", (double) elements * block.componentPairs() * pairs.length);

        EntryScatter terms = new EntryScatter(pairs, new int[count], new int[count], new double[count]);
        OrientedEntries writer = (e, componentPair, row, column, target) -> block.orient(e, row, column, (m, n, by) -> {
            int pair = m * block.columns() + n;
            int term = next[e]++;
            terms.sources[term] = (e * block.componentPairs() + componentPair) * pairs.length
                    + (allPairs ? pair : Arrays.binarySearch(pairs, pair));
            terms.targets[term] = target;
            terms.factors[term] = by;
        });
        Workers.COMMON.share(elements, work, (from, to) -> search.run((int) from, (int) to, writer));
        return terms;
    }
}
