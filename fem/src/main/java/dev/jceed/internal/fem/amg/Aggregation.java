package dev.jceed.internal.fem.amg;

import java.util.Arrays;
import java.util.function.Consumer;

/**
 * One coarsening step. The first matrix decides the aggregates and patterns, and later matrices reuse them.
 *
 * <p>The tentative prolongation T holds the near null space, restricted to each aggregate. The prolongation is T after a
 * step of damped Jacobi, and the coarse matrix is P<sup>T</sup> A P.
 */
public final class Aggregation {
    /** The values that follow from one matrix. */
    public record Products(BlockMatrix prolongation, BlockMatrix restriction, BlockMatrix coarse) {}

    /** Divided by the largest eigenvalue, this is the Jacobi damping that minimises the prolongation's worst-case energy. */
    private static final double DAMPING = 4.0 / 3;

    /**
     * Smoothing across aggregates of so few nodes, as on stretched cells, would fill the coarse matrices. So their weak
     * couplings go to the node's own aggregate, which can keep a single mode exact.
     */
    private static final int THIN = 5;

    private static final double ROUNDING = 1e-14;

    private final NodeDistribution distribution;
    final NodeDistribution coarseDistribution;
    /** The aggregate of each node. */
    private final int[] aggregateOf;

    private final Consumer<BlockMatrix> rowSum;
    private final NearNullSpace tentative;
    final NearNullSpace coarseModes;
    private final BlockPattern prolongation;
    private final BlockPattern restriction;
    private final BlockPattern coarse;
    private final Galerkin galerkin;
    private final Products products;

    /** Couplings under the threshold, as a fraction of a node's strongest, are weak and join no nodes. */
    public Aggregation(BlockMatrix matrix, NodeDistribution distribution, NearNullSpace modes, double threshold) {
        this.distribution = distribution;
        BlockPattern fine = matrix.pattern;
        double[] diagonal = distribution.diagonal(matrix);
        float[] strengths = Strength.of(matrix, diagonal, threshold);
        Aggregates aggregates = new Aggregates(fine, strengths, distribution);
        ProlongationColumns columns = new ProlongationColumns(distribution, aggregates);
        aggregateOf = columns.of;
        prolongation = columns.pattern(fine.height, modes.count, (node, column) -> {
            boolean thins = modes.count == 1 && columns.of[node] != Aggregates.NONE && columns.sizeAt(node) <= THIN;
            for (int k = fine.starts[node]; k < fine.starts[node + 1]; k++) {
                int aggregate = columns.of[fine.columns[k]];
                if (aggregate != Aggregates.NONE && (!thins || strengths[k] > 0 || fine.columns[k] == node)) {
                    column.accept(aggregate);
                }
            }
        });
        rowSum = columns.rowSum(prolongation);
        coarseDistribution = columns.coarse(modes.count);
        tentative = modes.within(diagonal);
        coarseModes = tentative.orthonormalize(aggregates, fine.height, columns.count());
        distribution.fromLeaders(tentative.values, fine.height * modes.count);
        coarseDistribution.fromLeaders(coarseModes.values, modes.count * modes.count);
        restriction = prolongation.transpose();
        galerkin = new Galerkin(restriction, fine, prolongation);
        coarse = galerkin.product.pattern;
        products = new Products(new BlockMatrix(prolongation), new BlockMatrix(restriction), galerkin.product);
    }

    /** Whether no node depends on another, so that there is no coarser level. */
    public boolean isEmpty() {
        return coarseDistribution.totalNodes() == 0;
    }

    /**
     * Overwrites the last call's result, since a single thread would zero new arrays while the other cores wait.
     *
     * @param largest the largest eigenvalue of D^-1 A, for the diagonal D
     */
    public Products products(BlockMatrix matrix, double largest) {
        BlockMatrix smoothed = products.prolongation;
        smoothed.clear();
        double[] diagonal = distribution.diagonal(matrix);
        ParallelRows.forEach(prolongation.rowCount(), (from, to) -> {
            for (int node = from; node < to; node++) {
                smooth(matrix, diagonal, DAMPING / largest, node, smoothed);
            }
        });
        rowSum.accept(smoothed);
        smoothed.transposeTo(products.restriction);
        galerkin.multiply(products.restriction, matrix, smoothed);
        dropGhosts(products.restriction);
        dropFreeModes(products.restriction, diagonal, products.coarse);
        return products;
    }

    /** The ranks' restrictions are summed, so only one of them may take a shared node. */
    private void dropGhosts(BlockMatrix flipped) {
        for (int node : distribution.nodes().ghosts()) {
            for (int k = prolongation.starts[node]; k < prolongation.starts[node + 1]; k++) {
                int aggregate = prolongation.columns[k];
                int offset = restriction.offset(aggregate, restriction.find(aggregate, node));
                for (int mode = 0; mode < restriction.height; mode++, offset += restriction.stride(aggregate)) {
                    Arrays.fill(flipped.values, offset, offset + restriction.width, 0);
                }
            }
        }
    }

    /**
     * If an aggregate is a whole unsupported body, a mode's energy is only rounding error. A zero on the diagonal keeps the
     * coarser levels from dividing by that.
     */
    private void dropFreeModes(BlockMatrix flipped, double[] diagonal, BlockMatrix product) {
        int modes = coarse.height;
        double[] uncancelled = new double[product.length()];
        Arrays.parallelSetAll(uncancelled, i -> uncancelled(flipped, diagonal, i / modes, i % modes));
        coarseDistribution.sum(uncancelled);
        double[] energies = coarseDistribution.diagonal(product);
        for (int i = 0; i < energies.length; i++) {
            int aggregate = i / modes;
            int block = coarse.find(aggregate, aggregate);
            if (block >= 0 && Math.abs(energies[i]) < ROUNDING * uncancelled[i]) {
                product.values[coarse.offset(aggregate, block) + i % modes * (coarse.stride(aggregate) + 1)] = 0;
            }
        }
    }

    /** A mode's energy if the matrix were its diagonal. */
    private double uncancelled(BlockMatrix flipped, double[] diagonal, int aggregate, int mode) {
        int next = restriction.offset(aggregate, restriction.starts[aggregate]) + mode * restriction.stride(aggregate);
        double sum = 0;
        for (int k = restriction.starts[aggregate]; k < restriction.starts[aggregate + 1]; k++) {
            for (int c = 0; c < restriction.width; c++, next++) {
                double entry = flipped.values[next];
                sum += entry * entry * diagonal[restriction.columns[k] * restriction.width + c];
            }
        }
        return sum;
    }

    private void smooth(BlockMatrix matrix, double[] diagonal, double damping, int node, BlockMatrix smoothed) {
        BlockPattern fine = matrix.pattern;
        int size = fine.height;
        int modes = tentative.count;
        int own = aggregateOf[node];
        for (int k = fine.starts[node]; k < fine.starts[node + 1]; k++) {
            int neighbour = fine.columns[k];
            int aggregate = aggregateOf[neighbour];
            int block = prolongation.find(node, aggregate);
            double share = 1;
            if (block < 0) {
                // A dropped coupling is lumped into the node's own aggregate, scaled so that the mode stays exact.
                block = prolongation.find(node, own);
                if (aggregate == Aggregates.NONE || block < 0 || coarseModes.values[own] == 0) {
                    continue;
                }
                share = coarseModes.values[aggregate] / coarseModes.values[own];
            }
            for (int r = 0; r < size; r++) {
                double pivot = diagonal[node * size + r];
                int source = fine.offset(node, k) + r * fine.stride(node);
                int target = prolongation.offset(node, block) + r * prolongation.stride(node);
                for (int m = 0; m < size && pivot != 0; m++) {
                    double identity = neighbour == node && m == r && distribution.leads(node) ? 1 : 0;
                    double factor = identity - share * damping * matrix.values[source + m] / pivot;
                    smoothed.addScaled(target, factor, tentative.values, (neighbour * size + m) * modes, modes);
                }
            }
        }
    }
}
