package dev.jceed.fem;

import dev.jceed.CeedVector;
import dev.jceed.fem.Convergence.Outcome;
import dev.jceed.fem.Subspace.Measure;
import dev.jceed.internal.fem.solver.Ritz;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Knyazev's locally optimal block preconditioned conjugate gradients. The subspace holds the block, then the last steps,
 * then the corrections. A pair that has converged stays in the block, but gets neither of those.
 */
final class Lobpcg {
    /** After so many iterations that do not halve a residual, it is compared with rounding. */
    private static final int PATIENCE = 5;

    /** A residual within this many roundings cannot be expected to fall. */
    private static final double ROUNDINGS = 1000;

    private final Subspace subspace;
    private final LinearMap preconditioner;
    private final int count;
    private final double tolerance;
    private final List<Pair> block = new ArrayList<>();

    /** The progress of one place in the block. */
    private static final class Pair {
        double value;
        double relative;
        double best = Double.POSITIVE_INFINITY;
        int stalled;
        boolean converged;
        boolean rounded;

        boolean active() {
            return !converged && !rounded;
        }
    }

    Lobpcg(Subspace subspace, LinearMap preconditioner, int count, long free, double tolerance) {
        this.subspace = subspace;
        this.preconditioner = preconditioner;
        this.count = count;
        this.tolerance = tolerance;
        // The gap to the first eigenvalue beyond the block sets the rate, so the block is larger than asked.
        long size = Math.min(count + Math.max(2, count / 4), free);
        while (block.size() < size && subspace.addRandom()) {
            block.add(new Pair());
        }
        if (block.size() < count) {
            throw new ConvergenceException(
                    Outcome.BREAKDOWN,
                    "cannot find " + count + " eigenpairs, since the rank of the mass is " + block.size());
        }
    }

    double[] values() {
        return block.stream().limit(count).mapToDouble(pair -> pair.value).toArray();
    }

    Convergence run(int maxIterations, Solver.Monitor monitor) {
        List<Pair> wanted = block.subList(0, count);
        int[] active = {};
        int idle = 0;
        for (int iteration = 0; ; iteration++) {
            Ritz ritz = Ritz.of(subspace.projection(), block.size(), active);
            subspace.rotate(ritz.columns(), ritz.projection());
            List<CeedVector> corrections = new ArrayList<>();
            for (int i = 0; i < block.size(); i++) {
                judge(i, ritz.largest());
                if (block.get(i).active()) {
                    corrections.add(subspace.correction(preconditioner));
                }
            }
            double residual =
                    wanted.stream().mapToDouble(pair -> pair.relative).max().orElseThrow();
            monitor.iteration(iteration, residual);
            if (wanted.stream().noneMatch(Pair::active)) {
                return new Convergence(
                        residual <= tolerance ? Outcome.CONVERGED : Outcome.ROUNDING_LIMIT, iteration, residual);
            }
            if (iteration == maxIterations || idle > 2 * PATIENCE) {
                Outcome outcome = iteration == maxIterations ? Outcome.ITERATION_LIMIT : Outcome.BREAKDOWN;
                long found = wanted.stream().filter(pair -> !pair.active()).count();
                throw new ConvergenceException(
                        "the eigensolver found " + found + " of " + count + " pairs, and",
                        new Convergence(outcome, iteration, residual));
            }
            int before = subspace.size();
            corrections.forEach(subspace::add);
            idle = subspace.size() > before ? 0 : idle + 1;
            active = IntStream.range(0, block.size())
                    .filter(i -> block.get(i).active())
                    .toArray();
        }
    }

    /** The block's largest value bounds what its rotations can resolve. */
    private void judge(int index, double largest) {
        Pair pair = block.get(index);
        Measure measure = subspace.measure(index);
        double residual = measure.residual();
        double reference = Math.abs(measure.value()) * measure.massNorm();
        pair.value = measure.value();
        pair.relative = residual == 0 ? 0 : residual / reference;
        pair.converged = pair.relative <= tolerance;
        pair.stalled++;
        if (residual < pair.best / 2) {
            pair.best = residual;
            pair.stalled = 0;
        }
        if (!pair.converged && (pair.rounded || (pair.stalled > 0 && pair.stalled % PATIENCE == 0))) {
            double floor = ROUNDINGS * (subspace.rounding(index) + Math.ulp(1.0) * largest * measure.massNorm());
            pair.rounded = residual <= floor;
            // No residual is small beside an eigenvalue of zero.
            if (pair.rounded && reference <= Math.max(residual, floor / ROUNDINGS)) {
                pair.relative = 0;
            }
        }
    }
}
