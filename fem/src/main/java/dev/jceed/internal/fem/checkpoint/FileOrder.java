package dev.jceed.internal.fem.checkpoint;

import dev.jceed.internal.fem.mesh.MeshData;
import dev.jceed.internal.fem.ranks.Collectives;
import dev.jceed.internal.fem.ranks.Communicator;
import dev.jceed.internal.fem.ranks.SharedEntries;
import dev.jceed.internal.fem.space.Numbering;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Numbers nodes in the order in which the whole mesh's cells first list them. Neither a backend, nor a space's own
 * numbering, nor the number of ranks decides that.
 */
public final class FileOrder {
    private final SharedEntries nodes;
    private final int components;
    private final long length;
    private final long[] numbers;
    /** This rank's nodes, by ascending number. */
    private final int[] sorted;

    public FileOrder(Numbering numbering, int components) {
        this.components = components;
        nodes = numbering.sharing();
        length = numbering.totalNodes() * components;
        MeshData mesh = numbering.mesh();
        double[] firstCell = new double[nodes.count()];
        for (int cell = mesh.cellCount() - 1; cell >= 0; cell--) {
            for (int node : numbering.nodesOf(cell)) {
                firstCell[node] = (double) mesh.cellNumber(cell);
            }
        }
        nodes.combine(firstCell, Communicator.Reduction.MIN);
        IntFunction<IntStream> listed = cell ->
                Arrays.stream(numbering.nodesOf(cell)).filter(node -> (long) firstCell[node] == mesh.cellNumber(cell));
        long[] starts = starts(mesh, cell -> listed.apply(cell).count());
        double[] found = new double[nodes.count()];
        for (int cell = 0; cell < starts.length; cell++) {
            long next = starts[cell];
            for (int node : listed.apply(cell).toArray()) {
                found[node] = (double) next++;
            }
        }
        numbers = Arrays.stream(nodes.sum(found))
                .mapToLong(number -> (long) number)
                .toArray();
        long[] ascending = Arrays.stream(numbers).sorted().toArray();
        sorted = new int[numbers.length];
        for (int node = 0; node < numbers.length; node++) {
            sorted[Arrays.binarySearch(ascending, numbers[node])] = node;
        }
    }

    /** A distributed exclusive prefix sum of the counts, in global cell order. Each rank sums one range of cells. */
    private static long[] starts(MeshData mesh, IntToLongFunction count) {
        Collectives ranks = mesh.ranks();
        long range = Math.ceilDiv(mesh.totalCells(), ranks.size());
        Map<Long, List<Integer>> byHome = IntStream.range(0, mesh.cellCount())
                .boxed()
                .collect(Collectors.groupingBy(cell -> mesh.cellNumber(cell) / range));
        long[][] asked = ranks.exchange(home -> byHome.getOrDefault((long) home, List.of()).stream()
                .flatMapToLong(cell -> LongStream.of(mesh.cellNumber(cell) % range, count.applyAsLong(cell)))
                .toArray());
        long[] sums = new long[Math.toIntExact(range + 1)];
        for (long[] pairs : asked) {
            for (int at = 0; at < pairs.length; at += 2) {
                sums[(int) pairs[at] + 1] = pairs[at + 1];
            }
        }
        Arrays.parallelPrefix(sums, Long::sum);
        long before = ranks.before(sums[sums.length - 1]);
        long[][] answers = ranks.exchange(asker -> IntStream.range(0, asked[asker].length / 2)
                .mapToLong(i -> before + sums[(int) asked[asker][2 * i]])
                .toArray());
        // A rank's cells ascend, and so do the ranks that summed their ranges.
        return Arrays.stream(answers).flatMapToLong(Arrays::stream).toArray();
    }

    /** The global number of entries. */
    public long length() {
        return length;
    }

    /** This rank's entries, by ascending {@link #place}. */
    public int entry(int index) {
        return sorted[index / components] * components + index % components;
    }

    /** Where one of this rank's entries stands in the file. */
    public long place(int entry) {
        return numbers[entry / components] * components + entry % components;
    }

    /** Whether this rank owns an entry. */
    public boolean owns(int entry) {
        return nodes.owns(entry / components);
    }

    /** Gathers the global vector on rank 0 in chunks. Every rank must iterate over all chunks, which are empty elsewhere. */
    public Iterator<double[]> pieces(double[] vector, int most) {
        int[] next = {0};
        return LongStream.iterate(0, start -> start < length, start -> start + most)
                .mapToObj(start -> {
                    LongStream.Builder pairs = LongStream.builder();
                    while (next[0] < vector.length && place(entry(next[0])) < start + most) {
                        int entry = entry(next[0]++);
                        if (owns(entry)) {
                            pairs.add(place(entry) - start).add(Double.doubleToRawLongBits(vector[entry]));
                        }
                    }
                    long[] all = nodes.ranks().gather(pairs.build().toArray());
                    double[] piece = new double[all.length / 2];
                    for (int at = 0; at < all.length; at += 2) {
                        piece[(int) all[at]] = Double.longBitsToDouble(all[at + 1]);
                    }
                    return piece;
                })
                .iterator();
    }
}
