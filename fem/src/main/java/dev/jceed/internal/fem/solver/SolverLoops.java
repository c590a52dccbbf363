package dev.jceed.internal.fem.solver;

import dev.jceed.CeedVector;
import dev.jceed.internal.fem.loop.VectorUses;
import dev.jceed.internal.loop.Entries;
import dev.jceed.internal.loop.Join;
import org.jspecify.annotations.Nullable;

/**
 * The solvers' fused vector updates. Their coefficients are entries of a short vector of <i>scalars</i>, so the host need
 * not wait for a dot product, and a recorded update takes the coefficients of the time of its replay.
 */
public final class SolverLoops {
    /** The scalars of conjugate gradients. {@code STEP} is the multiple of the direction that x still lacks. */
    static final class Cg {
        static final int SQUARES = 0;
        static final int RZ = 1;
        static final int CURVATURE = 2;
        static final int ALPHA = 3;
        static final int STEP = 4;
        static final int PREVIOUS_RZ = 5;
        static final int ITERATIONS = 6;
        static final int STOPPED = 7;
        static final int UNIT = 8;
        static final int TARGET = 9;

        /** From here on, the first three scalars as each of the last {@link #LOGGED} iterations found them, in a ring. */
        static final int LOG = 10;

        static final int LOGGED = 10;
        static final int LENGTH = LOG + 3 * LOGGED;

        private Cg() {}
    }

    private SolverLoops() {}

    /** Sets the entries to a hash of their index and a seed, uniform between -0.5 and 0.5. */
    static void randomize(CeedVector vector, long seed) {
        VectorUses uses = new VectorUses();
        Entries y = uses.overwrites(vector);
        uses.forEach(vector.length(), i -> {
            long hash = seed + i;
            for (int round = 0; round < 3; round++) {
                hash = (hash ^ (hash >>> 31)) * 0x9e3779b97f4a7c15L;
            }
            y.set(i, (hash >>> 11) * 0x1p-53 - 0.5);
        });
    }

    /** Replaces each entry d by 1 / sqrt(|d|), or by 1 if it is zero. */
    public static void inverseRoot(CeedVector vector) {
        VectorUses uses = new VectorUses();
        Entries y = uses.updates(vector);
        uses.forEach(vector.length(), i -> {
            double entry = y.get(i);
            y.set(i, entry == 0 ? 1 : 1 / Math.sqrt(Math.abs(entry)));
        });
    }

    /** scalars[at] = the largest of factor * vector[node * components + component], or NaN if one is */
    public static void largest(
            double factor, CeedVector vector, int components, int component, CeedVector scalars, int at) {
        VectorUses uses = new VectorUses();
        Entries x = uses.reads(vector);
        long nodes = vector.length() / components;
        uses.reduce(Join.MAX, nodes, i -> factor * x.get(i * components + component), scalars, at);
    }

    /** scalars[at] = left . right */
    static void dot(CeedVector left, CeedVector right, CeedVector scalars, int at) {
        VectorUses uses = new VectorUses();
        Entries x = uses.reads(left);
        Entries y = uses.reads(right);
        uses.sum(left.length(), i -> x.get(i) * y.get(i), scalars, at);
    }

    /** target -= scalars[factor] * subtracted, and then scalars[at] = target . other */
    static void subtractAndDot(
            CeedVector target, int factor, CeedVector subtracted, CeedVector other, CeedVector scalars, int at) {
        VectorUses uses = new VectorUses();
        Entries y = uses.updates(target);
        Entries x = uses.reads(subtracted);
        Entries z = uses.reads(other);
        Entries s = uses.reads(scalars);
        boolean squares = other.equals(target);
        uses.sum(
                target.length(),
                i -> {
                    double entry = y.get(i) - s.get(factor) * x.get(i);
                    double partner = squares ? entry : z.get(i);
                    y.set(i, entry);
                    return entry * partner;
                },
                scalars,
                at);
    }

    /** Starts conjugate gradients on a residual that has been divided by {@code unit}. */
    static void startCg(CeedVector scalars, double squares, double unit, double target) {
        VectorUses uses = new VectorUses();
        Entries s = uses.overwrites(scalars);
        uses.forEach(
                Cg.LENGTH,
                i -> s.set(
                        i,
                        switch ((int) i) {
                            case Cg.SQUARES -> squares;
                            case Cg.PREVIOUS_RZ -> Double.POSITIVE_INFINITY;
                            case Cg.UNIT -> unit;
                            case Cg.TARGET -> target;
                            default -> 0;
                        }));
    }

    /** Gives x the last iteration's step along p, and then sets p = z + beta p. {@code rz} is the slot of r . z. */
    static void advanceCg(CeedVector solution, CeedVector direction, CeedVector z, CeedVector scalars, int rz) {
        VectorUses uses = new VectorUses();
        Entries x = uses.updates(solution);
        Entries p = uses.updates(direction);
        Entries preconditioned = uses.reads(z);
        Entries s = uses.reads(scalars);
        uses.forEach(solution.length(), i -> {
            double before = p.get(i);
            double step = s.get(Cg.STEP);
            double next = preconditioned.get(i) + s.get(rz) / s.get(Cg.PREVIOUS_RZ) * before;
            x.set(i, x.get(i) + (step == 0 ? 0 : step * before));
            p.set(i, next);
        });
    }

    /**
     * Logs an iteration and chooses its step. From the first iteration that follows convergence or breaks down, every step
     * is zero, so the host may queue several before it looks.
     */
    static void chooseCgStep(CeedVector scalars, int rzSlot) {
        VectorUses uses = new VectorUses();
        Entries s = uses.updates(scalars);
        uses.forEach(1, _ -> {
            double squares = s.get(Cg.SQUARES);
            double rz = s.get(rzSlot);
            double curvature = s.get(Cg.CURVATURE);
            double unit = s.get(Cg.UNIT);
            long done = (long) s.get(Cg.ITERATIONS);
            boolean goesOn = s.get(Cg.STOPPED) == 0
                    && (done == 0 || unit * Math.sqrt(squares) > s.get(Cg.TARGET))
                    && Math.min(rz, curvature) > 0
                    && Math.max(rz, curvature) <= Double.MAX_VALUE;
            long logged = Cg.LOG + 3 * (done % Cg.LOGGED);
            s.set(logged + Cg.SQUARES, squares);
            s.set(logged + Cg.RZ, rz);
            s.set(logged + Cg.CURVATURE, curvature);
            s.set(Cg.ITERATIONS, done + 1.0);
            s.set(Cg.STOPPED, goesOn ? 0 : 1);
            s.set(Cg.ALPHA, goesOn ? rz / curvature : 0);
            s.set(Cg.STEP, goesOn ? unit * (rz / curvature) : 0);
            s.set(Cg.PREVIOUS_RZ, goesOn ? rz : Double.POSITIVE_INFINITY);
        });
    }

    /**
     * One step of a Chebyshev smoother: step = a scale[0] w (b - product) + c step, and x += step.
     *
     * @param weights null for w = 1
     * @param product null for zero
     * @param c 0 if the step has no values yet
     * @param fromZero true if x has no values yet, and counts as zero
     */
    public static void smooth(
            CeedVector solution,
            boolean fromZero,
            CeedVector lastStep,
            double c,
            double a,
            CeedVector scale,
            @Nullable CeedVector weights,
            CeedVector rightSide,
            @Nullable CeedVector product) {
        VectorUses uses = new VectorUses();
        Entries x = fromZero ? uses.overwrites(solution) : uses.updates(solution);
        Entries step = c == 0 ? uses.overwrites(lastStep) : uses.updates(lastStep);
        Entries s = uses.reads(scale);
        Entries b = uses.reads(rightSide);
        boolean weighs = weights != null;
        boolean subtracts = product != null;
        Entries w = weights == null ? b : uses.reads(weights);
        Entries ax = product == null ? b : uses.reads(product);
        uses.forEach(solution.length(), i -> {
            double residual = b.get(i) - (subtracts ? ax.get(i) : 0);
            double next = a * s.get(0) * (weighs ? w.get(i) * residual : residual) + (c == 0 ? 0 : c * step.get(i));
            double before = fromZero ? 0 : x.get(i);
            step.set(i, next);
            x.set(i, before + next);
        });
    }
}
