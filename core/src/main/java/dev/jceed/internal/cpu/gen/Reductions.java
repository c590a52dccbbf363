package dev.jceed.internal.cpu.gen;

import java.util.function.DoubleBinaryOperator;

/**
 * Joins the results of short runs of a vector in a tree whose shape depends on the length alone. The bits are then the same
 * on any number of threads, and the error of a sum grows slowly with the length.
 */
final class Reductions {
    private static final int RUN = 512;

    /** The subtrees that threads divide among them. */
    private static final int MOST_BRANCHES = 256;

    /** The result for the entries from one up to another. */
    interface Run {
        double of(long from, long to);
    }

    private final Team team;
    private final double[] results = new double[MOST_BRANCHES];

    Reductions(Team team) {
        this.team = team;
    }

    double of(long length, DoubleBinaryOperator join, Run run) {
        int branches = Integer.highestOneBit(Math.clamp(length / RUN, 1, MOST_BRANCHES));
        long each = Math.ceilDiv(length, branches);
        team.share(branches, length, (first, end) -> {
            for (long i = first; i < end; i++) {
                results[(int) i] = subtree(i * each, Math.min(length, (i + 1) * each), join, run);
            }
        });
        for (int count = branches / 2; count > 0; count /= 2) {
            for (int i = 0; i < count; i++) {
                results[i] = join.applyAsDouble(results[2 * i], results[2 * i + 1]);
            }
        }
        return results[0];
    }

    private static double subtree(long from, long to, DoubleBinaryOperator join, Run run) {
        if (to - from <= RUN) {
            return run.of(from, to);
        }
        long middle = (from + to) / 2;
        return join.applyAsDouble(subtree(from, middle, join, run), subtree(middle, to, join, run));
    }
}
