package dev.jceed.internal.fem.solver;

import dev.jceed.CeedVector;
import dev.jceed.fem.Convergence.Outcome;
import dev.jceed.fem.LinearMap;
import org.jspecify.annotations.Nullable;

/**
 * Conjugate gradients in three vectors. Besides the matrix product, an iteration takes 10 vector reads or writes, and 2 host
 * synchronisations. A preconditioner adds 2 reads and 1 synchronisation.
 */
public final class ConjugateGradients implements KrylovMethod {
    private final HaloExchange halo;
    private final LinearMap matrix;
    private final @Nullable LinearMap preconditioner;
    private final CeedVector r;
    private final CeedVector p;

    /** A p, and then the preconditioned residual. */
    private final CeedVector work;

    public ConjugateGradients(
            Workspace workspace, HaloExchange halo, LinearMap matrix, @Nullable LinearMap preconditioner) {
        this.halo = halo;
        this.matrix = matrix;
        long length = halo.distribution().length();
        this.preconditioner = preconditioner;
        r = workspace.vector(length);
        p = workspace.vector(length);
        work = workspace.vector(length);
    }

    @Override
    public CeedVector residual() {
        return r;
    }

    @Override
    public CeedVector scratch() {
        return work;
    }

    @Override
    public Outcome pass(CeedVector x, double norm, StoppingTest progress) {
        // With a residual of about 1, no dot product overflows or underflows for the size of b alone.
        double unit = Math.scalb(1.0, Math.getExponent(norm));
        r.scale(1 / unit);
        CeedVector z = preconditioner == null ? r : work;
        double rz = precondition((norm / unit) * (norm / unit));
        p.copyFrom(z);
        Outcome outcome = unlessPositive(rz, Outcome.INDEFINITE_PRECONDITIONER);
        while (outcome == null) {
            matrix.apply(p, work);
            double curvature = halo.dot(p, work);
            outcome = unlessPositive(curvature, Outcome.INDEFINITE_MATRIX);
            if (outcome != null) {
                break;
            }
            double alpha = rz / curvature;
            double squares = halo.axpyDot(r, -alpha, work, r);
            outcome = progress.step(unit * Math.sqrt(squares));
            double previous = rz;
            if (outcome == null) {
                rz = precondition(squares);
                outcome = unlessPositive(rz, Outcome.INDEFINITE_PRECONDITIONER);
            }
            if (outcome == null) {
                x.advance(unit * alpha, p, rz / previous, z);
            } else if (Double.isFinite(squares)) {
                x.axpy(unit * alpha, p);
            }
        }
        return outcome;
    }

    /** The product of the residual and the preconditioned residual, given that of the residual with itself. */
    private double precondition(double squares) {
        if (preconditioner == null) {
            return squares;
        }
        preconditioner.apply(r, work);
        return halo.dot(r, work);
    }

    static @Nullable Outcome unlessPositive(double product, Outcome negative) {
        if (!Double.isFinite(product)) {
            return Outcome.NOT_FINITE;
        }
        if (product == 0) {
            return Outcome.BREAKDOWN;
        }
        return product < 0 ? negative : null;
    }
}
