package dev.jceed.internal.fem.amg;

import dev.jceed.internal.fem.ranks.Collectives;
import java.util.Arrays;
import java.util.List;

/** The modes v with A v ≈ 0, which the coarse levels must represent, as {@code [entry][mode]}. */
public final class NearNullSpace {
    /** A mode that Gram-Schmidt shrinks under this fraction of its norm on an aggregate is linearly dependent there. */
    private static final double DEPENDENT = 1e-9;

    final int count;
    final double[] values;

    NearNullSpace(int length, int count) {
        if ((long) length * count > Integer.MAX_VALUE - 8) {
            throw new IllegalArgumentException(count + " modes of " + length + " entries are 2^31 values or more");
        }
        this.count = count;
        values = new double[length * count];
    }

    /** From one or more vectors of one length. */
    public static NearNullSpace of(List<double[]> vectors) {
        NearNullSpace modes = new NearNullSpace(vectors.getFirst().length, vectors.size());
        Arrays.setAll(modes.values, i -> vectors.get(i % modes.count)[i / modes.count]);
        return modes;
    }

    /** A constant in each component. */
    public static NearNullSpace constants(int length, int components) {
        NearNullSpace modes = new NearNullSpace(length, components);
        for (int i = 0; i < length; i++) {
            modes.values[i * components + i % components] = 1;
        }
        return modes;
    }

    /** Translations, and rotations about the mean of all ranks' points, given as {@code [node][direction]}. */
    public static NearNullSpace rigid(double[] points, int dimension, Collectives ranks) {
        double[] centre = new double[dimension];
        long total = ranks.count(points.length);
        for (int i = 0; i < points.length; i++) {
            centre[i % dimension] += points[i] * dimension / total;
        }
        ranks.sum(centre);
        NearNullSpace modes = new NearNullSpace(points.length, dimension * (dimension + 1) / 2);
        for (int first = 0; first < points.length; first += dimension) {
            for (int a = 0, rotation = dimension; a < dimension; a++) {
                modes.values[(first + a) * modes.count + a] = 1;
                for (int b = 0; b < a; b++, rotation++) {
                    modes.values[(first + a) * modes.count + rotation] = points[first + b] - centre[b];
                    modes.values[(first + b) * modes.count + rotation] = centre[a] - points[first + a];
                }
            }
        }
        return modes;
    }

    /** A copy that is zero wherever the matrix's diagonal is. */
    NearNullSpace within(double[] diagonal) {
        NearNullSpace kept = new NearNullSpace(diagonal.length, count);
        Arrays.setAll(kept.values, i -> diagonal[i / count] == 0 ? 0 : values[i]);
        return kept;
    }

    /**
     * Makes the modes orthonormal on each aggregate, in place, and gives the triangular factors as the coarse modes. One
     * that is dependent there becomes exactly zero, and so do its row and column of the coarse matrix. Householder's QR
     * would replace it by an arbitrary direction, which could be non-zero at fixed entries.
     */
    NearNullSpace orthonormalize(Aggregates aggregates, int blockSize, int coarseNodes) {
        BlockPattern members = BlockPattern.of(aggregates.of.length, aggregates.count, 1, 1, (node, column) -> {
                    if (aggregates.of[node] != Aggregates.NONE) {
                        column.accept(aggregates.of[node]);
                    }
                })
                .transpose();
        NearNullSpace coarse = new NearNullSpace(Math.multiplyExact(coarseNodes, count), count);
        ParallelRows.forEach(aggregates.count, (from, to) -> {
            for (int aggregate = from; aggregate < to; aggregate++) {
                int first = members.starts[aggregate];
                int[] rows = new int[(members.starts[aggregate + 1] - first) * blockSize];
                Arrays.setAll(rows, i -> (members.columns[first + i / blockSize] * blockSize + i % blockSize) * count);
                factorize(rows, coarse.values, aggregate * count * count);
            }
        });
        return coarse;
    }

    private void factorize(int[] rows, double[] factors, int offset) {
        for (int mode = 0; mode < count; mode++) {
            double before = Math.sqrt(dot(rows, mode, mode));
            // Two passes, since on a small aggregate far from the centre a rotation is nearly a translation.
            for (int pass = 0; pass < 2 * mode; pass++) {
                int earlier = pass % mode;
                double product = dot(rows, earlier, mode);
                factors[offset + earlier * count + mode] += product;
                for (int row : rows) {
                    values[row + mode] -= product * values[row + earlier];
                }
            }
            double norm = Math.sqrt(dot(rows, mode, mode));
            boolean independent = norm > DEPENDENT * before;
            factors[offset + mode * count + mode] = independent ? norm : 0;
            for (int row : rows) {
                values[row + mode] = independent ? values[row + mode] / norm : 0;
            }
        }
    }

    private double dot(int[] rows, int left, int right) {
        double sum = 0;
        for (int row : rows) {
            sum += values[row + left] * values[row + right];
        }
        return sum;
    }
}
