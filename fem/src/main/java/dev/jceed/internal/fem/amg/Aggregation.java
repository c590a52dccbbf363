package dev.jceed.internal.fem.amg;

import dev.jceed.internal.loop.Doubles;
import dev.jceed.internal.loop.Ints;
import dev.jceed.internal.loop.Loops;

/**
 * One coarsening step. The matrix's first values decide the aggregates and patterns, and later values reuse them.
 *
 * <p>The tentative prolongation T holds the near null space, restricted to each aggregate. The prolongation P is T after a
 * step of damped Jacobi, and the coarse matrix is the Galerkin product P<sup>T</sup> (A P).
 */
final class Aggregation {
    /** Divided by the largest eigenvalue, this is the Jacobi damping that minimises the prolongation's worst-case energy. */
    private static final double DAMPING = 4.0 / 3;

    /**
     * Smoothing across aggregates of so few nodes, as on stretched cells, would fill the coarse matrices. So their weak
     * couplings go to the node's own aggregate, which can keep a single mode exact.
     */
    private static final int THIN = 5;

    private static final double ROUNDING = 1e-14;

    final NodeDistribution coarseDistribution;
    final NearNullSpace coarseModes;
    final BlockMatrix prolongation;
    final BlockMatrix restriction;

    private final Loops loops;
    private final Smoothing smoothing;
    private final SharedValues sharedRows;

    /** The place in the restriction of each block of the prolongation. */
    private final Ints flipped;

    /** The shared nodes that another rank owns, as flags. */
    private final Ints ghosts;

    private final SparseProduct half;
    private final SparseProduct galerkin;
    private final Doubles energies;
    private final Doubles uncancelled;

    /**
     * Makes the patterns, and leaves the values to {@link #update}.
     *
     * @param diagonal that of the global matrix, which the caller keeps up to date
     */
    Aggregation(
            BlockMatrix matrix,
            Doubles diagonal,
            NodeDistribution distribution,
            NearNullSpace modes,
            double threshold) {
        loops = distribution.loops;
        int size = matrix.pattern.height();
        Ints followers = distribution.flags(node -> !distribution.leads(node));
        ghosts = distribution.flags(node -> !distribution.nodes().owns(node));
        NearNullSpace tentative = modes.within(loops, diagonal);
        ProlongationColumns columns;
        BlockPattern united;
        try (Loops scratch = loops.scope()) {
            Aggregates aggregates = Aggregates.of(scratch, matrix, diagonal, followers, threshold);
            columns = new ProlongationColumns(distribution, aggregates.count(), loops.copyOf(aggregates.of()));
            BlockPattern reached = reach(scratch, distribution, aggregates, columns, modes);
            united = columns.unite(Patterns.distinct(loops, reached, 1));
            coarseModes = tentative.orthonormalize(loops, aggregates, size, columns.count());
        }
        sharedRows = columns.sharedValues(united);
        BlockPattern pattern = united.on(loops);
        coarseDistribution = columns.coarse(modes.count());
        distribution.fromLeaders(tentative.values(), size * modes.count());
        coarseDistribution.fromLeaders(coarseModes.values(), modes.count() * modes.count());
        prolongation = new BlockMatrix(loops, pattern);
        smoothing = new Smoothing(
                matrix, diagonal, followers, columns.of, tentative.values(), coarseModes.values(), prolongation);
        Patterns.Transpose transpose = Patterns.transpose(loops, pattern);
        flipped = transpose.places();
        restriction = new BlockMatrix(loops, transpose.pattern());
        half = new SparseProduct(loops, matrix, prolongation);
        galerkin = new SparseProduct(loops, restriction, half.result);
        energies = loops.doubles(restriction.length());
        uncancelled = loops.doubles(restriction.length());
    }

    /** For each block of the matrix, the column of the prolongation that it reaches, or a negative number. */
    private static BlockPattern reach(
            Loops scratch,
            NodeDistribution distribution,
            Aggregates aggregates,
            ProlongationColumns columns,
            NearNullSpace modes) {
        Strength strength = aggregates.strength();
        BlockPattern fine = strength.graph();
        Ints own = aggregates.of();
        Ints starts = aggregates.members().starts();
        Doubles sizes = scratch.doubles(own.length());
        scratch.forEach(own.length(), node -> {
            int aggregate = own.get(node);
            sizes.set(node, aggregate == Aggregates.NONE ? 0 : starts.get(aggregate + 1) - starts.get(aggregate));
        });
        distribution.fromLeaders(sizes, 1);
        int thin = modes.count() == 1 ? THIN : 0;
        Ints of = columns.of;
        Ints reached = scratch.ints(fine.blockCount());
        scratch.forEach(own.length(), 3L * fine.blockCount(), node -> {
            boolean thins = of.get(node) != Aggregates.NONE && sizes.get(node) <= thin;
            for (int k = fine.start(node), end = fine.end(node); k < end; k++) {
                int neighbour = fine.column(k);
                reached.set(k, !thins || strength.isStrong(k) || neighbour == node ? of.get(neighbour) : -1);
            }
        });
        return new BlockPattern(fine.height(), modes.count(), columns.count(), fine.starts(), reached);
    }

    /** Overwrites a buffer with the diagonal of the global matrix, at this rank's entries. */
    static void diagonal(BlockMatrix matrix, NodeDistribution distribution, Doubles diagonal) {
        distribution.loops.forEach(diagonal.length(), 8L * diagonal.length(), i -> {
            int offset = matrix.pattern.diagonalOffset(i);
            diagonal.set(i, offset < 0 ? 0 : matrix.values.get(offset));
        });
        distribution.sum(diagonal);
    }

    /** Whether no node depends on another, so that there is no coarser level. */
    boolean isEmpty() {
        return coarseDistribution.totalNodes() == 0;
    }

    BlockMatrix coarse() {
        return galerkin.result;
    }

    /**
     * Computes the transfers and the coarse matrix from the matrix's present values. On one rank it allocates nothing and
     * does not wait.
     *
     * @param largest the largest eigenvalue of D^-1 A, for the diagonal D
     */
    void update(double largest) {
        Smoothing rows = smoothing;
        double damping = DAMPING / largest;
        long work = (long) rows.matrix.pattern.size() * (4 + prolongation.pattern.width());
        loops.forEach(prolongation.pattern.rowCount(), work, node -> rows.smooth(node, damping));
        sharedRows.sum(prolongation.values);
        transpose(loops, prolongation, flipped, restriction);
        half.multiply(loops);
        galerkin.multiply(loops);
        if (!coarseDistribution.nodes().ranks().isAlone()) {
            dropGhosts(loops, prolongation.pattern, flipped, ghosts, restriction);
        }
        dropFreeModes(restriction, rows.diagonal, uncancelled, energies, coarse());
    }

    private static void transpose(Loops loops, BlockMatrix source, Ints places, BlockMatrix target) {
        BlockPattern from = source.pattern;
        BlockPattern to = target.pattern;
        loops.forEach(from.rowCount(), 4L * from.size(), node -> {
            int stride = from.stride(node);
            for (int k = from.start(node), end = from.end(node); k < end; k++) {
                int first = from.offset(node, k);
                int offset = to.offset(from.column(k), places.get(k));
                int down = to.stride(from.column(k));
                for (int r = 0; r < from.height(); r++) {
                    for (int c = 0; c < from.width(); c++) {
                        target.values.set(offset + c * down + r, source.values.get(first + r * stride + c));
                    }
                }
            }
        });
    }

    /** The ranks' restrictions are summed, so only one of them may take a shared node. */
    private static void dropGhosts(Loops loops, BlockPattern from, Ints places, Ints ghosts, BlockMatrix restriction) {
        loops.forEach(from.rowCount(), node -> {
            for (int k = from.start(node); ghosts.get(node) != 0 && k < from.end(node); k++) {
                restriction.clear(from.column(k), places.get(k), places.get(k) + 1);
            }
        });
    }

    /**
     * If an aggregate is a whole unsupported body, a mode's energy is only rounding error. A zero on the diagonal keeps the
     * coarser levels from dividing by that.
     *
     * @param bounds scratch for each mode's energy if the matrix were its diagonal
     * @param actual scratch for each mode's energy
     */
    private void dropFreeModes(BlockMatrix rows, Doubles diagonal, Doubles bounds, Doubles actual, BlockMatrix coarse) {
        BlockPattern pattern = rows.pattern;
        loops.forEach(bounds.length(), 3L * pattern.size(), i -> {
            int aggregate = i / pattern.height();
            int start = pattern.start(aggregate);
            int next = pattern.offset(aggregate, start) + i % pattern.height() * pattern.stride(aggregate);
            double sum = 0;
            for (int k = start, end = pattern.end(aggregate); k < end; k++) {
                for (int c = 0; c < pattern.width(); c++, next++) {
                    double entry = rows.values.get(next);
                    sum += entry * entry * diagonal.get(pattern.column(k) * pattern.width() + c);
                }
            }
            bounds.set(i, sum);
        });
        coarseDistribution.sum(bounds);
        diagonal(coarse, coarseDistribution, actual);
        loops.forEach(bounds.length(), i -> {
            if (Math.abs(actual.get(i)) < ROUNDING * bounds.get(i)) {
                int offset = coarse.pattern.diagonalOffset(i);
                if (offset >= 0) {
                    coarse.values.set(offset, 0);
                }
            }
        });
    }

    /** This rank's term of P = T - damping D^-1 A T, a node's row at a time inside a loop. */
    private record Smoothing(
            BlockMatrix matrix,
            Doubles diagonal,
            Ints followers,
            Ints aggregateOf,
            Doubles tentative,
            Doubles coarseModes,
            BlockMatrix result) {
        void smooth(int node, double damping) {
            BlockPattern pattern = result.pattern;
            int size = pattern.height();
            int modes = pattern.width();
            int own = pattern.find(node, aggregateOf.get(node));
            multiply(node, own);
            int stride = pattern.stride(node);
            for (int r = 0, first = pattern.offset(node, pattern.start(node)); r < size; r++, first += stride) {
                double pivot = diagonal.get(node * size + r);
                double factor = pivot == 0 ? 0 : -damping / pivot;
                for (int i = first; i < first + stride; i++) {
                    result.values.set(i, factor * result.values.get(i));
                }
                if (own >= 0 && pivot != 0 && followers.get(node) == 0) {
                    for (int c = 0, i = pattern.offset(node, own) + r * stride; c < modes; c++, i++) {
                        result.values.set(i, result.values.get(i) + tentative.get((node * size + r) * modes + c));
                    }
                }
            }
        }

        /** Overwrites a row with that of A T. {@code own} is its block for the node's aggregate, or negative. */
        private void multiply(int node, int own) {
            BlockPattern fine = matrix.pattern;
            BlockPattern pattern = result.pattern;
            int size = pattern.height();
            int modes = pattern.width();
            int stride = pattern.stride(node);
            BlockProduct blocks = new BlockProduct(result.values, matrix.values, tentative, size, size, modes);
            result.clear(node, pattern.start(node), pattern.end(node));
            for (int k = fine.start(node), end = fine.end(node); k < end; k++) {
                int aggregate = aggregateOf.get(fine.column(k));
                int block = pattern.find(node, aggregate);
                if (block >= 0) {
                    int source = fine.column(k) * size * modes;
                    blocks.add(
                            pattern.offset(node, block),
                            stride,
                            fine.offset(node, k),
                            fine.stride(node),
                            source,
                            modes);
                } else if (aggregate != Aggregates.NONE && own >= 0) {
                    lump(node, k, own, aggregate);
                }
            }
        }

        /** Adds a dropped coupling to the node's own aggregate, scaled so that the single mode stays exact. */
        private void lump(int node, int coupling, int own, int aggregate) {
            BlockPattern fine = matrix.pattern;
            int size = fine.height();
            double here = coarseModes.get(aggregateOf.get(node));
            double share = here == 0 ? 0 : coarseModes.get(aggregate) / here;
            for (int r = 0; r < size; r++) {
                int source = fine.offset(node, coupling) + r * fine.stride(node);
                int target = result.pattern.offset(node, own) + r * result.pattern.stride(node);
                double sum = 0;
                for (int m = 0; m < size; m++) {
                    sum += matrix.values.get(source + m) * tentative.get(fine.column(coupling) * size + m);
                }
                result.values.set(target, result.values.get(target) + share * sum);
            }
        }
    }
}
