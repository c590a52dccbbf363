package dev.jceed.internal.fem.solver;

import dev.jceed.CeedVector;
import dev.jceed.fem.Convergence.Outcome;
import dev.jceed.fem.ConvergenceException;
import dev.jceed.fem.LinearMap;

/** Estimates the largest eigenvalue of a preconditioned matrix from the coefficients of conjugate gradients. */
public final class Lanczos {
    private static final int STEPS = 15;

    /** Once the residual's squared norm has fallen by this factor, further steps would see rounding alone. */
    private static final double EXHAUSTED = 1e-20;

    private Lanczos() {}

    /** Overwrites the three vectors. The result is 1 if the product of the two maps is zero. */
    public static double largestEigenvalue(
            HaloExchange halo, LinearMap matrix, LinearMap inner, CeedVector r, CeedVector p, CeedVector work) {
        // Starting from A times a random vector avoids the null space, and favours the largest eigenvalues.
        halo.randomize(r, halo.random());
        inner.apply(r, p);
        matrix.apply(p, r);
        inner.apply(r, p);
        double first = halo.dot(r, p);
        if (first == 0) {
            return 1;
        }
        double rz = positive(first, Outcome.INDEFINITE_PRECONDITIONER);
        double[] diagonal = new double[STEPS + 1];
        double[] beside = new double[STEPS];
        int size = 0;
        while (size < STEPS) {
            matrix.apply(p, work);
            double alpha = rz / positive(halo.dot(p, work), Outcome.INDEFINITE_MATRIX);
            diagonal[size++] += 1 / alpha;
            r.axpy(-alpha, work);
            inner.apply(r, work);
            double next = halo.dot(r, work);
            halo.checkInterrupt("the set-up of a smoother");
            if (Math.abs(next) <= EXHAUSTED * first) {
                break;
            }
            double beta = positive(next, Outcome.INDEFINITE_PRECONDITIONER) / rz;
            diagonal[size] = beta / alpha;
            beside[size - 1] = Math.sqrt(beta) / alpha;
            p.axpby(1, work, beta);
            rz = next;
        }
        return Dense.largestEigenvalue(diagonal, beside, size);
    }

    private static double positive(double product, Outcome negative) {
        Outcome outcome = ConjugateGradients.unlessPositive(product, negative);
        if (outcome != null) {
            throw new ConvergenceException(outcome, "the estimate of a smoother's eigenvalues " + outcome.phrase());
        }
        return product;
    }
}
