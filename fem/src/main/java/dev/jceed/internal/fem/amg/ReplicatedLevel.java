package dev.jceed.internal.fem.amg;

import dev.jceed.internal.fem.ranks.Collectives;
import java.util.Arrays;

/** A level of which every rank holds a full copy, since it is too small to be worth communication in each product. */
public final class ReplicatedLevel {
    private final Collectives ranks;
    private final NodeDistribution distribution;
    /** The whole level's number for each of this rank's nodes. */
    private final int[] numbers;
    /** The row and column of each block of each rank, in turn. */
    private final long[] blocks;

    private final BlockMatrix whole;

    public ReplicatedLevel(BlockMatrix own, NodeDistribution distribution) {
        this.distribution = distribution;
        ranks = distribution.nodes().ranks();
        numbers = Arrays.stream(distribution.nodes().numbers())
                .mapToInt(Math::toIntExact)
                .toArray();
        BlockPattern pattern = own.pattern;
        long[] here = new long[pattern.columns.length];
        for (int row = 0; row < pattern.rowCount(); row++) {
            for (int k = pattern.starts[row]; k < pattern.starts[row + 1]; k++) {
                here[k] = ((long) numbers[row] << Integer.SIZE) | numbers[pattern.columns[k]];
            }
        }
        blocks = ranks.join(here);
        long[] sorted = Arrays.stream(blocks).sorted().distinct().toArray();
        int count = Math.toIntExact(distribution.totalNodes());
        whole = new BlockMatrix(BlockPattern.of(
                count, count, distribution.size(), distribution.size(), (row, column) -> {
                    int found = Arrays.binarySearch(sorted, (long) row << Integer.SIZE);
                    for (int k = found < 0 ? -found - 1 : found;
                            k < sorted.length && sorted[k] >> Integer.SIZE == row;
                            k++) {
                        column.accept((int) sorted[k]);
                    }
                }));
    }

    /** The sum of the ranks' matrices. It overwrites the last call's. */
    public BlockMatrix matrix(BlockMatrix own) {
        int size = distribution.size();
        BlockPattern pattern = own.pattern;
        double[] byBlock = new double[pattern.size()];
        for (int row = 0; row < pattern.rowCount(); row++) {
            for (int k = pattern.starts[row]; k < pattern.starts[row + 1]; k++) {
                for (int r = 0; r < size; r++) {
                    System.arraycopy(
                            own.values,
                            pattern.offset(row, k) + r * pattern.stride(row),
                            byBlock,
                            (k * size + r) * size,
                            size);
                }
            }
        }
        double[] all = Collectives.doubles(ranks.join(Collectives.bits(byBlock)));
        whole.clear();
        for (int k = 0; k < blocks.length; k++) {
            int row = (int) (blocks[k] >> Integer.SIZE);
            int offset = whole.pattern.offset(row, whole.pattern.find(row, (int) blocks[k]));
            for (int r = 0; r < size; r++) {
                whole.addScaled(offset + r * whole.pattern.stride(row), 1, all, (k * size + r) * size, size);
            }
        }
        return whole;
    }

    public NearNullSpace modes(NearNullSpace own) {
        NearNullSpace modes = new NearNullSpace(whole.length(), own.count);
        join(own.values, modes.values, distribution.size() * own.count);
        return modes;
    }

    /** Overwrites a vector of the whole level with what each rank owns of it. */
    public void join(double[] own, double[] all) {
        join(own, all, distribution.size());
    }

    private void join(double[] own, double[] all, int each) {
        Arrays.fill(all, 0);
        for (int node = 0; node < numbers.length; node++) {
            if (distribution.nodes().owns(node)) {
                System.arraycopy(own, node * each, all, numbers[node] * each, each);
            }
        }
        ranks.sum(all);
    }

    /** Overwrites this rank's vector with its part of the whole one. */
    public void cut(double[] all, double[] own) {
        int size = distribution.size();
        Arrays.setAll(own, i -> all[numbers[i / size] * size + i % size]);
    }
}
