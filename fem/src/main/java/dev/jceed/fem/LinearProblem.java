package dev.jceed.fem;

import static java.util.Objects.requireNonNull;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.EntryList;
import dev.jceed.fem.Convergence.Outcome;
import dev.jceed.internal.fem.form.FormPart;
import java.lang.System.Logger.Level;
import java.lang.foreign.Arena;

/**
 * Finds u, with given values in some entries, such that a(u, v) = l(v) for every v that is zero there. It solves by
 * conjugate gradients with {@link PMultigrid}, unless told otherwise, and is for one thread.
 */
public final class LinearProblem {
    /** An approximate inverse for the solver. */
    public enum Preconditioner {
        /** {@link PMultigrid}, for a symmetric form. */
        MULTIGRID,
        /** The diagonal. */
        JACOBI,
        /** None. */
        NONE
    }

    private final Form matrix;
    private final Form load;
    private final Dirichlet fixed;
    private Preconditioner preconditioner = Preconditioner.MULTIGRID;
    private boolean symmetric = true;
    private boolean rigid;
    private boolean ignorePeriodic;
    private double tolerance = 1e-8;
    private int maxIterations = 10_000;
    private Solver.Monitor monitor = (_, _) -> {};

    private LinearProblem(Form matrix, Form load, Dirichlet fixed) {
        this.matrix = matrix;
        this.load = load;
        this.fixed = fixed;
    }

    /**
     * Poses a problem. The forms are read at each {@link #solve}.
     *
     * @param matrix a(u, v), each of whose terms is linear in the unknown
     * @param load l(v), none of whose terms reads the unknown
     * @throws IllegalArgumentException unless all three have the same space
     */
    public static LinearProblem of(Form matrix, Form load, Dirichlet fixed) {
        matrix.space().checkSame(load.space(), "the load");
        matrix.space().checkSame(fixed.space(), "the fixed values");
        return new LinearProblem(matrix, load, fixed);
    }

    /** The space of the solution. */
    public Space space() {
        return matrix.space();
    }

    /** Chooses the preconditioner. */
    public LinearProblem preconditioner(Preconditioner choice) {
        preconditioner = requireNonNull(choice, "choice");
        return this;
    }

    /** Solves by GMRES with Jacobi, for a form that is not symmetric and positive definite. */
    public LinearProblem unsymmetric() {
        symmetric = false;
        return preconditioner(Preconditioner.JACOBI);
    }

    /** As {@link PMultigrid.Builder#rigidBodyModes}, for elasticity. */
    public LinearProblem rigidBodyModes() {
        rigid = true;
        return this;
    }

    /** Solves on a periodic mesh as if its boundaries were not tied together. */
    public LinearProblem ignorePeriodic() {
        ignorePeriodic = true;
        return this;
    }

    /** As {@link Solver.Builder#tolerance}. The right-hand side includes what the fixed values contribute. */
    public LinearProblem tolerance(double relative) {
        tolerance = Solver.checkTolerance(relative);
        return this;
    }

    /** As {@link Solver.Builder#maxIterations}. */
    public LinearProblem maxIterations(int iterations) {
        maxIterations = Solver.checkIterations(iterations);
        return this;
    }

    /** As {@link Solver.Builder#monitor}. */
    public LinearProblem monitor(Solver.Monitor callback) {
        monitor = requireNonNull(callback, "callback");
        return this;
    }

    /**
     * Builds the operators and solves. It leaves nothing on the device. It logs a warning if rounding stops the solver
     * short of the tolerance. Where large rows hide the residual of small ones, it goes on until those are solved too.
     *
     * @throws IllegalArgumentException if the mesh is periodic; if a form is not of its kind, or fails to build; or if the
     *     matrix reads only gradients, and a disconnected part of the mesh has nothing fixed
     * @throws ConvergenceException if the solver fails
     */
    public Solution solve(Ceed ceed) {
        Space space = space();
        if (!ignorePeriodic) {
            checkNotPeriodic(space.mesh());
        }
        try (Arena arena = Arena.ofConfined()) {
            EntryList entries = ceed.entries(space.length(), fixed.entries(), arena);
            FormOperator operator = matrix.build(ceed, arena);
            LinearMap free = (x, y) -> {
                operator.apply(x, y);
                y.fill(0, entries);
            };
            operator.checkLinear();
            if (operator.parts().stream().noneMatch(FormPart::readsValueOfUnknown)) {
                fixed.checkHoldsEveryBody();
            }

            // The solver finds the difference from the given values, which is zero wherever they are given.
            CeedVector given = ceed.vector(fixed.values(), arena);
            CeedVector b = ceed.vector(space.length(), arena);
            CeedVector x = ceed.vector(space.length(), arena);
            assembleLoad(ceed, b);
            operator.apply(given, x);
            b.axpy(-1, x);
            b.fill(0, entries);
            LinearMap inverse = preconditioner == Preconditioner.MULTIGRID
                    ? multigrid(operator, arena)
                    : jacobi(operator, entries, arena);
            Solver.Builder solver = (symmetric
                            ? Solver.conjugateGradients(ceed, space.distribution(), free)
                            : Solver.gmres(ceed, space.distribution(), free))
                    .tolerance(tolerance);
            if (preconditioner != Preconditioner.NONE) {
                solver.preconditioner(inverse);
            }
            // Multigrid shrinks the error at one rate everywhere, whichever rows dominate the residual.
            Convergence convergence = preconditioner == Preconditioner.MULTIGRID
                    ? solver.maxIterations(maxIterations)
                            .monitor(monitor)
                            .build(arena)
                            .solve(b, x)
                    : new BalancedSolve(ceed, operator.halo(), free, inverse, tolerance, maxIterations)
                            .solve(solver, monitor, b, x);
            if (convergence.outcome() != Outcome.CONVERGED) {
                System.getLogger("dev.jceed").log(Level.WARNING, "the solver " + convergence);
            }
            x.axpy(1, given);
            return new Solution(new Field(space, x.toArray()), convergence);
        }
    }

    static void checkNotPeriodic(Mesh mesh) {
        if (mesh.isPeriodic()) {
            throw new IllegalArgumentException("the mesh is periodic, and jceed does not tie its boundaries together."
                    + " To solve as if it were not, ask to ignore that");
        }
    }

    private void assembleLoad(Ceed ceed, CeedVector b) {
        try (FormOperator source = load.build(ceed)) {
            if (source.parts().stream().anyMatch(FormPart::readsUnknown)) {
                throw new IllegalArgumentException(source + " is no load, since a term reads the unknown");
            }
            source.applyTo(b);
        }
    }

    private PMultigrid multigrid(FormOperator operator, Arena arena) {
        PMultigrid.Builder multigrid = PMultigrid.builder(operator, fixed);
        return (rigid ? multigrid.rigidBodyModes() : multigrid).build(arena);
    }

    private Jacobi jacobi(FormOperator operator, EntryList entries, Arena arena) {
        try (CeedVector diagonal = operator.ceed().vector(space().length())) {
            return Jacobi.of(operator.ceed(), operator.whole().diagonal(diagonal, entries), arena);
        }
    }
}
