package dev.jceed.internal.fem.amg;

import dev.jceed.internal.fem.ranks.Collectives;
import dev.jceed.internal.loop.Ints;
import dev.jceed.internal.loop.Loops;
import java.util.Arrays;

/**
 * A level of which every rank holds a full copy, since it is too small to be worth communication in each product. The copy
 * is on the host.
 */
final class ReplicatedLevel {
    private final Collectives ranks;
    private final NodeDistribution distribution;
    /** The whole level's number for each of this rank's nodes. */
    private final int[] numbers;
    /** The row and column of each block of each rank, in turn. */
    private final long[] blocks;

    private final BlockMatrix own;

    /** The pattern of this rank's matrix, on the host. */
    private final BlockPattern pattern;

    /** The sum of the ranks' matrices, as of the last {@link #update}. */
    final BlockMatrix whole;

    ReplicatedLevel(BlockMatrix own, NodeDistribution distribution) {
        this.own = own;
        this.distribution = distribution;
        ranks = distribution.nodes().ranks();
        numbers = Arrays.stream(distribution.nodes().numbers())
                .mapToInt(Math::toIntExact)
                .toArray();
        pattern = own.pattern.on(Loops.host());
        long[] here = new long[pattern.blockCount()];
        for (int row = 0; row < pattern.rowCount(); row++) {
            for (int k = pattern.start(row); k < pattern.end(row); k++) {
                here[k] = ((long) numbers[row] << Integer.SIZE) | numbers[pattern.column(k)];
            }
        }
        blocks = ranks.join(here);
        long[] sorted = Arrays.stream(blocks).sorted().distinct().toArray();
        int count = Math.toIntExact(distribution.totalNodes());
        int size = distribution.size();
        int[] starts = new int[count + 1];
        int[] columns = new int[BlockPattern.checkSize(sorted.length, size, size, count)];
        for (int k = 0; k < sorted.length; k++) {
            starts[(int) (sorted[k] >> Integer.SIZE) + 1]++;
            columns[k] = (int) sorted[k];
        }
        Arrays.parallelPrefix(starts, Integer::sum);
        whole = new BlockMatrix(Loops.host(), new BlockPattern(size, size, count, Ints.of(starts), Ints.of(columns)));
        update();
    }

    /** Sums the present values of the ranks' matrices. */
    void update() {
        int size = distribution.size();
        double[] values = own.values.toArray();
        double[] byBlock = new double[pattern.size()];
        for (int row = 0; row < pattern.rowCount(); row++) {
            for (int k = pattern.start(row); k < pattern.end(row); k++) {
                for (int r = 0; r < size; r++) {
                    int source = pattern.offset(row, k) + r * pattern.stride(row);
                    System.arraycopy(values, source, byBlock, (k * size + r) * size, size);
                }
            }
        }
        double[] all = Collectives.doubles(ranks.join(Collectives.bits(byBlock)));
        double[] sums = whole.values.toArray();
        Arrays.fill(sums, 0);
        for (int k = 0, next = 0; k < blocks.length; k++) {
            int row = (int) (blocks[k] >> Integer.SIZE);
            int offset = whole.pattern.offset(row, whole.pattern.find(row, (int) blocks[k]));
            for (int r = 0; r < size; r++, offset += whole.pattern.stride(row)) {
                for (int c = 0; c < size; c++) {
                    sums[offset + c] += all[next++];
                }
            }
        }
    }

    NearNullSpace modes(NearNullSpace here) {
        NearNullSpace modes = NearNullSpace.zeros(Loops.host(), whole.length(), here.count());
        join(here.values().toArray(), modes.values().toArray(), distribution.size() * here.count());
        return modes;
    }

    /** Overwrites a vector of the whole level with what each rank owns of it. */
    void join(double[] part, double[] all) {
        join(part, all, distribution.size());
    }

    private void join(double[] part, double[] all, int each) {
        Arrays.fill(all, 0);
        for (int node = 0; node < numbers.length; node++) {
            if (distribution.nodes().owns(node)) {
                System.arraycopy(part, node * each, all, numbers[node] * each, each);
            }
        }
        ranks.sum(all);
    }

    /** Overwrites this rank's vector with its part of the whole one. */
    void cut(double[] all, double[] part) {
        int size = distribution.size();
        Arrays.setAll(part, i -> all[numbers[i / size] * size + i % size]);
    }
}
