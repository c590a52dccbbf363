package dev.jceed.internal.fem.amg;

import dev.jceed.internal.fem.ranks.Collectives;
import dev.jceed.internal.loop.Doubles;
import dev.jceed.internal.loop.Ints;
import dev.jceed.internal.loop.Join;
import dev.jceed.internal.loop.Loops;
import java.util.Arrays;
import java.util.List;

/** The modes v with A v ≈ 0, which the coarse levels must represent, as {@code [entry][mode]}. */
public record NearNullSpace(int count, Doubles values) {
    /** A mode that Gram-Schmidt shrinks under this fraction of its norm on an aggregate is linearly dependent there. */
    private static final double DEPENDENT = 1e-9;

    static NearNullSpace zeros(Loops loops, int length, int count) {
        if ((long) length * count > Integer.MAX_VALUE - 8) {
            throw new IllegalArgumentException(count + " modes of " + length + " entries are 2^31 values or more");
        }
        return new NearNullSpace(count, loops.doubles(length * count));
    }

    /** From one or more vectors of one length, on the host. */
    public static NearNullSpace of(List<double[]> vectors) {
        NearNullSpace modes = zeros(Loops.host(), vectors.getFirst().length, vectors.size());
        Arrays.setAll(modes.values.toArray(), i -> vectors.get(i % modes.count)[i / modes.count]);
        return modes;
    }

    /** The same modes in the place of some loops. */
    public NearNullSpace on(Loops loops) {
        return new NearNullSpace(count, loops.place(values));
    }

    /** A constant in each component. */
    public static NearNullSpace constants(Loops loops, int length, int components) {
        NearNullSpace modes = zeros(loops, length, components);
        loops.forEach(length, i -> modes.values.set(i * components + i % components, 1));
        return modes;
    }

    /** Translations, and rotations about the mean of all ranks' points, given as {@code [node][direction]}. */
    public static NearNullSpace rigid(Loops loops, double[] coordinates, int dimension, Collectives ranks) {
        int nodes = coordinates.length / dimension;
        NearNullSpace modes = zeros(loops, coordinates.length, dimension * (dimension + 1) / 2);
        try (Loops scratch = loops.scope()) {
            Doubles points = scratch.place(Doubles.of(coordinates));
            long total = ranks.count(nodes);
            Doubles shares = scratch.doubles(dimension);
            for (int d = 0; d < dimension; d++) {
                int direction = d;
                scratch.reduce(Join.SUM, nodes, nodes, i -> points.get(i * dimension + direction) / total, shares, d);
            }
            double[] mean = shares.toArray();
            ranks.sum(mean);
            Doubles centre = scratch.place(Doubles.of(mean));
            scratch.forEach(nodes, modes.values.length(), node -> {
                int first = node * dimension;
                for (int a = 0, rotation = dimension; a < dimension; a++) {
                    modes.values.set((first + a) * modes.count + a, 1);
                    for (int b = 0; b < a; b++, rotation++) {
                        modes.values.set((first + a) * modes.count + rotation, points.get(first + b) - centre.get(b));
                        modes.values.set((first + b) * modes.count + rotation, centre.get(a) - points.get(first + a));
                    }
                }
            });
        }
        return modes;
    }

    /** A copy that is zero wherever the matrix's diagonal is. */
    NearNullSpace within(Loops loops, Doubles diagonal) {
        NearNullSpace kept = zeros(loops, diagonal.length(), count);
        loops.forEach(values.length(), i -> kept.values.set(i, diagonal.get(i / count) == 0 ? 0 : values.get(i)));
        return kept;
    }

    /**
     * Makes the modes orthonormal on each aggregate, in place, and gives the triangular factors as the coarse modes. One
     * that is dependent there becomes exactly zero, and so do its row and column of the coarse matrix. Householder's QR
     * would replace it by an arbitrary direction, which could be non-zero at fixed entries.
     */
    NearNullSpace orthonormalize(Loops loops, Aggregates aggregates, int blockSize, int coarseNodes) {
        NearNullSpace coarse = zeros(loops, Math.multiplyExact(coarseNodes, count), count);
        Ints starts = aggregates.members().starts();
        Ints members = aggregates.members().members();
        Doubles factors = coarse.values;
        loops.forEach(aggregates.count(), 4L * count * values.length(), aggregate -> {
            Part part = new Part(this, members, starts.get(aggregate), starts.get(aggregate + 1), blockSize);
            part.factorize(factors, aggregate * count * count);
        });
        return coarse;
    }

    /** The modes on the nodes {@code members[first]} up to {@code members[end]}, inside a loop. */
    private record Part(NearNullSpace modes, Ints members, int first, int end, int blockSize) {
        void factorize(Doubles factors, int offset) {
            int count = modes.count;
            for (int mode = 0; mode < count; mode++) {
                double before = Math.sqrt(dot(mode, mode));
                // Two passes, since on a small aggregate far from the centre a rotation is nearly a translation.
                for (int pass = 0; pass < 2 * mode; pass++) {
                    int earlier = pass % mode;
                    double product = dot(earlier, mode);
                    int place = offset + earlier * count + mode;
                    factors.set(place, factors.get(place) + product);
                    combine(mode, 1, earlier, -product);
                }
                double norm = Math.sqrt(dot(mode, mode));
                boolean independent = norm > DEPENDENT * before;
                factors.set(offset + mode * count + mode, independent ? norm : 0);
                combine(mode, independent ? 1 / norm : 0, mode, 0);
            }
        }

        private double dot(int left, int right) {
            double sum = 0;
            for (int k = first; k < end; k++) {
                for (int r = 0, row = members.get(k) * blockSize * modes.count; r < blockSize; r++) {
                    sum += modes.values.get(row + left) * modes.values.get(row + right);
                    row += modes.count;
                }
            }
            return sum;
        }

        /** Scales a mode, and adds a multiple of another. */
        private void combine(int mode, double scale, int other, double factor) {
            Doubles values = modes.values;
            for (int k = first; k < end; k++) {
                for (int r = 0, row = members.get(k) * blockSize * modes.count; r < blockSize; r++) {
                    values.set(row + mode, scale * values.get(row + mode) + factor * values.get(row + other));
                    row += modes.count;
                }
            }
        }
    }
}
