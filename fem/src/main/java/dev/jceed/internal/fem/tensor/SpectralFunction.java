package dev.jceed.internal.fem.tensor;

import java.util.function.DoubleUnaryOperator;

/**
 * f(A) = Q f(Λ) Qᵀ for a symmetric 3 x 3 matrix A = Q Λ Qᵀ, written so that differentiating this code gives the exact
 * first derivative. Matrices are stored row by row.
 *
 * <p>Eigenvectors have no derivative where eigenvalues are equal, but f(A) has one. With B = Qᵀ A Q for a Q that is held
 * constant, it is the Daleckii-Krein formula: entry (i, j) of dB is multiplied by the divided difference (f(λi) - f(λj)) /
 * (λi - λj), which is the mean of f' between the two eigenvalues.
 */
public final class SpectralFunction {
    /** Cyclic Jacobi converges quadratically. A fixed count has no branch, so SIMD lanes and GPU threads stay together. */
    private static final int SWEEPS = 5;

    private static final double ROUNDING = Math.ulp(1.0);
    private static final double ROOT_OF_3 = Math.sqrt(3);

    private SpectralFunction() {}

    /**
     * Applies a function to the eigenvalues of a matrix.
     *
     * @param mayAddOne whether f may round its argument by adding 1 to it, as log(1 + 2 x) does
     */
    public static double[] apply(double[] matrix, DoubleUnaryOperator f, boolean mayAddOne) {
        double[] symmetric = new double[9];
        double[] fixed = new double[9];
        double size = Double.MIN_NORMAL;
        double skew = 0;
        for (int i = 0; i < 3; i++) {
            for (int j = i; j < 3; j++) {
                double entry = i == j ? matrix[4 * i] : 0.5 * (matrix[3 * i + j] + matrix[3 * j + i]);
                set(symmetric, i, j, entry);
                set(fixed, i, j, constant(entry));
                size = Math.max(size, Math.abs(fixed[3 * i + j]));
                skew = i == j ? skew : Math.max(skew, Math.abs(matrix[3 * i + j] - matrix[3 * j + i]));
            }
        }
        // The second term allows for a difference of terms of size 1, as in a strain at rest.
        if (skew > 1e-6 * size + 1e-13) {
            throw new IllegalArgumentException(
                    "a function of eigenvalues needs a symmetric tensor. Use F^T F or symmetricPart()");
        }
        double[] q = eigenvectors(fixed, size);
        double[] b = congruence(q, symmetric);
        double resolution = 16 * ROUNDING * size + (mayAddOne ? Math.min(16 * ROUNDING, 1e-5 * size) : 0);
        double[] mapped = new double[9];
        for (int i = 0; i < 3; i++) {
            mapped[4 * i] = f.applyAsDouble(b[4 * i]);
        }
        for (int i = 0; i < 3; i++) {
            int j = (i + 1) % 3;
            Sample from = new Sample(constant(b[4 * i]), constant(mapped[4 * i]));
            Sample to = new Sample(constant(b[4 * j]), constant(mapped[4 * j]));
            set(mapped, i, j, timesMeanSlope(b[3 * i + j], f, from, to, resolution));
        }
        return congruence(transpose(q), mapped);
    }

    /** An eigenvalue x, with y = f(x). Both are {@link #constant}. */
    private record Sample(double x, double y) {}

    /**
     * A number that is zero, but whose derivative is that of an entry times the mean of f' between two eigenvalues.
     *
     * <p>The difference quotient loses its digits as the eigenvalues meet. The two-point Gauss rule for the mean of f' then
     * takes over, with f'(x) dx as the derivative of f(x + change). The rule is exact to rounding where the third
     * difference of f is small, which a kink between the eigenvalues prevents.
     *
     * @param resolution how finely f can tell its arguments apart
     */
    private static double timesMeanSlope(
            double entry, DoubleUnaryOperator f, Sample from, Sample to, double resolution) {
        double change = entry - constant(entry);
        double gap = to.x - from.x;
        double nearPoint = from.x + (0.5 - 0.5 / ROOT_OF_3) * gap;
        double farPoint = to.x - (0.5 - 0.5 / ROOT_OF_3) * gap;
        double near = f.applyAsDouble(nearPoint);
        double far = f.applyAsDouble(farPoint);
        // The differences cancel the derivative that f has through values that it captures, such as a trace.
        double sum = (f.applyAsDouble(nearPoint + change) - near) + (f.applyAsDouble(farPoint + change) - far);
        double rise = to.y - from.y;
        double third = Math.abs(rise - ROOT_OF_3 * (far - near));
        double spread = Math.max(Math.abs(rise), Math.max(Math.abs(near - from.y), Math.abs(far - from.y)));
        double noise = ROUNDING * Math.max(Math.abs(from.y), Math.abs(to.y));
        double width = Math.abs(gap);
        boolean close = width <= 1e-10 * Math.abs(from.x);
        boolean smooth = third <= Math.max(16 * noise, Math.sqrt(noise) * Math.sqrt(spread));
        boolean blurred = third <= spread * (resolution / width);
        return close || smooth || blurred ? 0.5 * (sum - constant(sum)) : rise / gap * change;
    }

    /** The same number with no derivative, since none passes through integer arithmetic. */
    private static double constant(double x) {
        return Double.longBitsToDouble(~~Double.doubleToRawLongBits(x));
    }

    /** The eigenvectors as columns, by Jacobi rotations of the matrix divided by its largest entry. */
    private static double[] eigenvectors(double[] matrix, double size) {
        double[] a = new double[9];
        for (int k = 0; k < 9; k++) {
            a[k] = matrix[k] * (1 / size);
        }
        double[] q = {1, 0, 0, 0, 1, 0, 0, 0, 1};
        for (int rotation = 0; rotation < 3 * SWEEPS; rotation++) {
            rotate(a, q, rotation % 3, (rotation + 1) % 3, (rotation + 2) % 3);
        }
        return q;
    }

    /** Zeroes entry (i, j) by the smaller of the two rotations that do so. The third index is k. */
    private static void rotate(double[] a, double[] q, int i, int j, int k) {
        double off = a[3 * i + j];
        double half = 0.5 * (a[4 * j] - a[4 * i]);
        // The last term avoids 0 / 0. Dropping an entry far below rounding avoids subnormal numbers, which are slow.
        double radius = Math.sqrt(half * half + off * off + 1e-200);
        double tangent = Math.abs(off) < 1e-50 ? 0 : off / (half < 0 ? half - radius : half + radius);
        double cosine = 1 / Math.sqrt(1 + tangent * tangent);
        double sine = tangent * cosine;
        a[4 * i] -= tangent * off;
        a[4 * j] += tangent * off;
        set(a, i, j, 0);
        double ki = a[3 * k + i];
        double kj = a[3 * k + j];
        set(a, k, i, cosine * ki - sine * kj);
        set(a, k, j, sine * ki + cosine * kj);
        for (int row = 0; row < 3; row++) {
            double left = q[3 * row + i];
            double right = q[3 * row + j];
            q[3 * row + i] = cosine * left - sine * right;
            q[3 * row + j] = sine * left + cosine * right;
        }
    }

    /** Qᵀ A Q for a symmetric A. The result is symmetric to the last bit. */
    private static double[] congruence(double[] q, double[] a) {
        double[] aq = new double[9];
        for (int k = 0; k < 9; k++) {
            int row = k - k % 3;
            aq[k] = a[row] * q[k % 3] + a[row + 1] * q[3 + k % 3] + a[row + 2] * q[6 + k % 3];
        }
        double[] result = new double[9];
        for (int i = 0; i < 3; i++) {
            for (int j = i; j < 3; j++) {
                set(result, i, j, q[i] * aq[j] + q[3 + i] * aq[3 + j] + q[6 + i] * aq[6 + j]);
            }
        }
        return result;
    }

    private static double[] transpose(double[] q) {
        return new double[] {q[0], q[3], q[6], q[1], q[4], q[7], q[2], q[5], q[8]};
    }

    private static void set(double[] matrix, int i, int j, double value) {
        matrix[3 * i + j] = value;
        matrix[3 * j + i] = value;
    }
}
