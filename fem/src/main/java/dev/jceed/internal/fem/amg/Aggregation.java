package dev.jceed.internal.fem.amg;

/**
 * The way from one level to the next: what the first matrix decides, and later ones with its pattern reuse.
 *
 * <p>The tentative prolongation T holds the modes, cut into aggregates. The prolongation is T after a step of damped
 * Jacobi, and the coarse matrix is P<sup>T</sup> A P.
 */
public final class Aggregation {
    /** The values that follow from one matrix. */
    public record Products(BlockMatrix prolongation, BlockMatrix restriction, BlockMatrix coarse) {}

    /** Over the largest eigenvalue, the damping that gives the prolongation the least energy in the worst case. */
    private static final double DAMPING = 4.0 / 3;

    /**
     * Smoothing across aggregates of so few nodes, as on stretched cells, would fill the coarse matrices. So their weak
     * couplings go to the node's own aggregate, which can keep a single mode exact.
     */
    private static final int THIN = 5;

    private static final double ROUNDING = 1e-14;

    private final Aggregates aggregates;
    private final Modes tentative;
    private final Modes coarseModes;
    private final BlockPattern prolongation;
    private final BlockPattern restriction;
    private final BlockPattern coarse;
    private final Galerkin galerkin;
    private final Products products;

    /** Couplings under the threshold, as a share of a node's strongest, keep nodes apart. */
    public Aggregation(BlockMatrix matrix, Modes modes, double threshold) {
        BlockPattern fine = matrix.pattern;
        float[] strengths = Strength.of(matrix, threshold);
        aggregates = new Aggregates(fine, strengths);
        tentative = modes.within(matrix);
        coarseModes = tentative.orthonormalize(aggregates, fine.height);
        int[] sizes = aggregates.sizes();
        prolongation = BlockPattern.of(fine.rowCount(), aggregates.count, fine.height, modes.count, (node, column) -> {
            int own = aggregates.of[node];
            boolean thins = modes.count == 1 && own != Aggregates.NONE && sizes[own] <= THIN;
            for (int k = fine.starts[node]; k < fine.starts[node + 1]; k++) {
                int aggregate = aggregates.of[fine.columns[k]];
                if (aggregate != Aggregates.NONE && (!thins || strengths[k] > 0 || fine.columns[k] == node)) {
                    column.accept(aggregate);
                }
            }
        });
        restriction = prolongation.transpose();
        galerkin = new Galerkin(restriction, fine, prolongation);
        coarse = galerkin.product.pattern;
        products = new Products(new BlockMatrix(prolongation), new BlockMatrix(restriction), galerkin.product);
    }

    /** Whether no node depends on another, so that there is no coarser level. */
    public boolean isEmpty() {
        return aggregates.count == 0;
    }

    public Modes coarseModes() {
        return coarseModes;
    }

    /**
     * Overwrites the last call's result, since a single thread would zero new arrays while the other cores wait.
     *
     * @param largest the largest eigenvalue of the matrix over its diagonal
     */
    public Products products(BlockMatrix matrix, double largest) {
        BlockMatrix smoothed = products.prolongation;
        smoothed.clear();
        double[] diagonal = matrix.diagonal();
        Chunks.forEach(prolongation.rowCount(), (from, to) -> {
            for (int node = from; node < to; node++) {
                smooth(matrix, diagonal, DAMPING / largest, node, smoothed);
            }
        });
        smoothed.transposeTo(products.restriction);
        galerkin.multiply(products.restriction, matrix, smoothed);
        Chunks.forEach(coarse.rowCount(), (from, to) -> {
            for (int aggregate = from; aggregate < to; aggregate++) {
                dropFreeModes(products.restriction, diagonal, aggregate, products.coarse);
            }
        });
        return products;
    }

    /**
     * Where an aggregate is a whole body that nothing holds, a mode's energy is rounding alone. A zero on the diagonal
     * keeps the levels below from dividing by that.
     */
    private void dropFreeModes(BlockMatrix flipped, double[] diagonal, int aggregate, BlockMatrix product) {
        int block = coarse.find(aggregate, aggregate);
        for (int mode = 0; mode < coarse.height && block >= 0; mode++) {
            int next =
                    restriction.offset(aggregate, restriction.starts[aggregate]) + mode * restriction.stride(aggregate);
            double uncancelled = 0;
            for (int k = restriction.starts[aggregate]; k < restriction.starts[aggregate + 1]; k++) {
                for (int c = 0; c < restriction.width; c++, next++) {
                    double entry = flipped.values[next];
                    uncancelled += entry * entry * diagonal[restriction.columns[k] * restriction.width + c];
                }
            }
            int place = coarse.offset(aggregate, block) + mode * coarse.stride(aggregate) + mode;
            if (Math.abs(product.values[place]) < ROUNDING * uncancelled) {
                product.values[place] = 0;
            }
        }
    }

    private void smooth(BlockMatrix matrix, double[] diagonal, double damping, int node, BlockMatrix smoothed) {
        BlockPattern fine = matrix.pattern;
        int size = fine.height;
        int modes = tentative.count;
        int own = aggregates.of[node];
        for (int k = fine.starts[node]; k < fine.starts[node + 1]; k++) {
            int neighbour = fine.columns[k];
            int aggregate = aggregates.of[neighbour];
            int block = prolongation.find(node, aggregate);
            double share = 1;
            if (block < 0) {
                // The own aggregate's share of the mode, carried on to the neighbour, stands for that of the other.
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
                    double identity = neighbour == node && m == r ? 1 : 0;
                    double factor = identity - share * damping * matrix.values[source + m] / pivot;
                    smoothed.addScaled(target, factor, tentative.values, (neighbour * size + m) * modes, modes);
                }
            }
        }
    }
}
