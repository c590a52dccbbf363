package dev.jceed.fem;

import static java.util.Objects.requireNonNull;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Norm;
import dev.jceed.fem.Convergence.Outcome;
import dev.jceed.internal.fem.solver.Workspace;
import java.lang.foreign.Arena;
import org.jspecify.annotations.Nullable;

/**
 * A Krylov method for A x = b, whose vectors stay on the device. It allocates them when it is built, and owns neither
 * the matrix nor the preconditioner. It is for one thread at a time.
 *
 * <p>A solve ends when the 2-norm of b - A x is within the tolerance, whatever the preconditioner. One that fails
 * throws {@link ConvergenceException}, and leaves its last iterate in x.
 */
public final class Solver implements LinearMap, AutoCloseable {
    /** Follows a solve. What it throws ends the solve. */
    @FunctionalInterface
    public interface Monitor {
        /** Called before the first iteration, with 0, and after each, with the residual's 2-norm over that of b. */
        void iteration(int iteration, double residual);
    }

    private final Workspace space;
    private final String name;
    private final long length;
    private final Halo halo;
    private final LinearMap matrix;
    private final KrylovMethod method;
    private final double absoluteTolerance;
    private final int maxIterations;
    private final Monitor monitor;
    private double tolerance;

    private Solver(Workspace space, Builder options) {
        this.space = space;
        name = options.name();
        length = options.distribution.length();
        halo = new Halo(space, options.distribution);
        matrix = options.matrix;
        tolerance = options.tolerance;
        absoluteTolerance = options.absoluteTolerance;
        maxIterations = options.maxIterations;
        monitor = options.monitor;
        method = options.restart == 0
                ? new ConjugateGradients(space, halo, matrix, options.preconditioner)
                : new Gmres(space, halo, matrix, options.preconditioner, options.restart);
    }

    /** Starts conjugate gradients, for a matrix and a preconditioner that are symmetric and positive definite. */
    public static Builder conjugateGradients(Ceed ceed, long length, LinearMap matrix) {
        return conjugateGradients(ceed, Distribution.local(length), matrix);
    }

    /** As {@link #conjugateGradients(Ceed, long, LinearMap)}, on any number of ranks. */
    public static Builder conjugateGradients(Ceed ceed, Distribution distribution, LinearMap matrix) {
        return new Builder(ceed, distribution, matrix, 0);
    }

    /** Starts GMRES with restarts every 30 iterations, for any matrix that has an inverse. */
    public static Builder gmres(Ceed ceed, long length, LinearMap matrix) {
        return gmres(ceed, Distribution.local(length), matrix);
    }

    /** As {@link #gmres(Ceed, long, LinearMap)}, on any number of ranks. */
    public static Builder gmres(Ceed ceed, Distribution distribution, LinearMap matrix) {
        return gmres(ceed, distribution, matrix, 30);
    }

    /** Starts GMRES with restarts after so many iterations, from 1 to 10,000. It holds a vector for each, and two more. */
    public static Builder gmres(Ceed ceed, long length, LinearMap matrix, int restart) {
        return gmres(ceed, Distribution.local(length), matrix, restart);
    }

    /** As {@link #gmres(Ceed, long, LinearMap, int)}, on any number of ranks. */
    public static Builder gmres(Ceed ceed, Distribution distribution, LinearMap matrix, int restart) {
        if (restart < 1 || restart > 10_000) {
            throw new IllegalArgumentException("GMRES restarts after 1 to 10000 iterations, not " + restart);
        }
        return new Builder(ceed, distribution, matrix, restart);
    }

    /** Solves, starting from zero. */
    public Convergence solve(CeedVector b, CeedVector x) {
        return succeed(iterate(b, x, maxIterations));
    }

    /** Solves, starting from the values of {@code x}. The tolerance is still relative to b. */
    public Convergence improve(CeedVector b, CeedVector x) {
        space.checkCall(length, b, x);
        Progress progress = start(b, maxIterations);
        if (progress.reference == 0) {
            x.fill(0);
        }
        return succeed(halo.solving(() -> run(b, x, progress, residual(b, x))));
    }

    /** As {@link #solve}, with its own limit of iterations, and reaching that is no failure. */
    public Convergence iterate(CeedVector b, CeedVector x, int iterations) {
        space.checkCall(length, b, x);
        Progress progress = start(b, checkIterations(iterations));
        x.fill(0);
        method.residual().copyFrom(b);
        return halo.solving(() -> run(b, x, progress, progress.reference));
    }

    /** As {@link #solve}, so that a solver can stand for the inverse of its matrix. */
    @Override
    public void apply(CeedVector b, CeedVector x) {
        solve(b, x);
    }

    /** Changes the relative tolerance for the solves that follow, as an inexact Newton method does. */
    public void setTolerance(double relative) {
        tolerance = checkTolerance(relative);
    }

    private Progress start(CeedVector b, int limit) {
        double reference = halo.norm(b, Norm.TWO);
        return new Progress(reference, Math.max(tolerance * reference, absoluteTolerance), limit, monitor);
    }

    /** A method knows its residual by a recurrence, which rounding can lead astray. So each claim is checked. */
    private Convergence run(CeedVector b, CeedVector x, Progress progress, double initial) {
        double norm = initial;
        Outcome outcome = progress.begin(norm);
        while (outcome == null) {
            double before = norm;
            Outcome claim = method.pass(x, norm, progress);
            if (claim != null && claim != Outcome.CONVERGED) {
                outcome = claim;
                break;
            }
            norm = residual(b, x);
            outcome = progress.judge(norm);
            if (outcome == null && norm >= (claim == null ? before : before / 2)) {
                boolean near = claim != null && norm <= Math.sqrt(tolerance) * progress.reference;
                outcome = near ? Outcome.ROUNDING_LIMIT : Outcome.STAGNATED;
            }
        }
        Convergence result = progress.end(outcome);
        return outcome == Outcome.ITERATION_LIMIT ? result : succeed(result);
    }

    private double residual(CeedVector b, CeedVector x) {
        CeedVector r = method.residual();
        matrix.apply(x, r);
        r.axpby(1, b, -1);
        return halo.norm(r, Norm.TWO);
    }

    private Convergence succeed(Convergence result) {
        if (result.outcome() != Outcome.CONVERGED && result.outcome() != Outcome.ROUNDING_LIMIT) {
            throw new ConvergenceException(name, result);
        }
        return result;
    }

    static double checkTolerance(double relative) {
        if (!(relative >= 0 && relative < 1)) {
            throw new IllegalArgumentException("a relative tolerance must be from 0 to below 1, but is " + relative);
        }
        return relative;
    }

    static int checkIterations(int iterations) {
        if (iterations < 0) {
            throw new IllegalArgumentException("the limit of iterations must be at least 0, but is " + iterations);
        }
        return iterations;
    }

    /** Frees its vectors. */
    @Override
    public void close() {
        space.close();
    }

    @Override
    public String toString() {
        return space.toString();
    }

    /** The options of a solver. Each call throws {@link IllegalArgumentException} at once for a value out of range. */
    public static final class Builder {
        private final Ceed ceed;
        private final Distribution distribution;
        private final LinearMap matrix;

        /** 0 for conjugate gradients. */
        private final int restart;

        private @Nullable LinearMap preconditioner;
        private double tolerance = 1e-8;
        private double absoluteTolerance;
        private int maxIterations = 10_000;
        private Monitor monitor = (_, _) -> {};

        private Builder(Ceed ceed, Distribution distribution, LinearMap matrix, int restart) {
            this.ceed = requireNonNull(ceed, "ceed");
            this.distribution = requireNonNull(distribution, "distribution");
            this.matrix = requireNonNull(matrix, "matrix");
            this.restart = restart;
        }

        private String name() {
            return restart == 0 ? "conjugate gradients" : "GMRES";
        }

        /** An approximate inverse of the matrix, which must be linear. By default there is none. */
        public Builder preconditioner(LinearMap inverse) {
            preconditioner = requireNonNull(inverse, "inverse");
            return this;
        }

        /** The residual's 2-norm that is enough, over that of b. The default is 1e-8. */
        public Builder tolerance(double relative) {
            tolerance = checkTolerance(relative);
            return this;
        }

        /** A 2-norm of the residual that is enough whatever b is. The default is 0. */
        public Builder absoluteTolerance(double norm) {
            if (!(norm >= 0 && Double.isFinite(norm))) {
                throw new IllegalArgumentException(
                        "an absolute tolerance must be finite and at least 0, but is " + norm);
            }
            absoluteTolerance = norm;
            return this;
        }

        /** After how many iterations a solve fails. The default is 10,000. */
        public Builder maxIterations(int iterations) {
            maxIterations = checkIterations(iterations);
            return this;
        }

        /** What to tell of each iteration. It costs no work on the device. */
        public Builder monitor(Monitor callback) {
            monitor = requireNonNull(callback, "callback");
            return this;
        }

        /** Allocates the solver's vectors. If this fails, nothing is left behind. */
        public Solver build() {
            return build(Arena.global());
        }

        /** As {@link #build()}, to be closed with the arena. */
        public Solver build(Arena arena) {
            return Workspace.build("the solver by " + name(), ceed, arena, space -> new Solver(space, this));
        }
    }
}
