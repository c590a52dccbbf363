package dev.jceed.fem;

import dev.jceed.internal.annotation.CheckReturnValue;
import dev.jceed.internal.annotation.ConstantArrays;
import dev.jceed.internal.fem.tensor.SpectralFunction;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A 3 x 3 matrix for the laws of a {@link Material}. An immutable value, which costs nothing in a kernel. */
@ConstantArrays
public final class Tensor {
    /** One entry of a tensor. */
    @FunctionalInterface
    public interface Entries {
        /** The entry in a row and a column, each from 0 to 2. */
        double at(int row, int column);
    }

    // The physics compiler executes this class, so it keeps to the Java that physics may use.
    private final double[] rows = new double[9];

    private Tensor(Entries entries) {
        for (int k = 0; k < 9; k++) {
            rows[k] = entries.at(k / 3, k % 3);
        }
    }

    /** The tensor with these entries. */
    public static Tensor of(Entries entries) {
        return new Tensor(entries);
    }

    /** The identity. {@link #plusIdentity} is cheaper than a sum with it. */
    public static Tensor identity() {
        return of((i, j) -> i == j ? 1 : 0);
    }

    /** The entry in a row and a column, each from 0 to 2. */
    public double get(int row, int column) {
        if (row < 0 || row > 2 || column < 0 || column > 2) {
            throw new IllegalArgumentException("a tensor has no entry (" + row + ", " + column + ")");
        }
        return rows[3 * row + column];
    }

    /** The sum. */
    @CheckReturnValue
    public Tensor plus(Tensor other) {
        return of((i, j) -> get(i, j) + other.get(i, j));
    }

    /** The difference. */
    @CheckReturnValue
    public Tensor minus(Tensor other) {
        return of((i, j) -> get(i, j) - other.get(i, j));
    }

    /** The sum with a multiple of the identity. */
    @CheckReturnValue
    public Tensor plusIdentity(double factor) {
        return of((i, j) -> i == j ? get(i, j) + factor : get(i, j));
    }

    /** A multiple. */
    @CheckReturnValue
    public Tensor times(double factor) {
        return of((i, j) -> factor * get(i, j));
    }

    /** The matrix product. */
    @CheckReturnValue
    public Tensor times(Tensor other) {
        return of((i, j) -> get(i, 0) * other.get(0, j) + get(i, 1) * other.get(1, j) + get(i, 2) * other.get(2, j));
    }

    /** The transpose. */
    @CheckReturnValue
    public Tensor transpose() {
        return of((i, j) -> get(j, i));
    }

    /** The mean of this and its transpose. */
    @CheckReturnValue
    public Tensor symmetricPart() {
        return of((i, j) ->
                i == j ? get(i, i) : 0.5 * (get(Math.min(i, j), Math.max(i, j)) + get(Math.max(i, j), Math.min(i, j))));
    }

    /** The part with no trace. */
    @CheckReturnValue
    public Tensor deviator() {
        return plusIdentity(-trace() / 3);
    }

    /** The sum of the diagonal. */
    public double trace() {
        return rows[0] + rows[4] + rows[8];
    }

    /** The double contraction A : B, which is the sum of A_ij B_ij. */
    public double dot(Tensor other) {
        double sum = -0.0;
        for (int k = 0; k < 9; k++) {
            sum += rows[k] * other.rows[k];
        }
        return sum;
    }

    /** The cofactors: the determinant times the transposed inverse. Their trace is the second invariant. */
    @CheckReturnValue
    public Tensor cofactors() {
        return of(this::cofactor);
    }

    private double cofactor(int row, int column) {
        int up = (row + 1) % 3;
        int down = (row + 2) % 3;
        int left = (column + 1) % 3;
        int right = (column + 2) % 3;
        return get(up, left) * get(down, right) - get(up, right) * get(down, left);
    }

    /** The determinant. */
    public double determinant() {
        return rows[0] * cofactor(0, 0) + rows[1] * cofactor(0, 1) + rows[2] * cofactor(0, 2);
    }

    /** det(I + T) - 1, to full precision however small T is. Of a displacement's gradient, it is J - 1. */
    public double determinantChange() {
        return trace() + (cofactors().trace() + determinant());
    }

    /** The inverse, which is not finite if there is none. */
    @CheckReturnValue
    public Tensor inverse() {
        return cofactors().transpose().times(1 / determinant());
    }

    /** The von Mises equivalent stress, sqrt(3/2 dev T : dev T). */
    public double vonMises() {
        Tensor deviator = deviator();
        return Math.sqrt(1.5 * deviator.dot(deviator));
    }

    /**
     * The function of a symmetric tensor that has the same eigenvectors, and f(λ) for each eigenvalue λ. For example,
     * {@code strain.mapEigenvalues(e -> Math.max(e, 0))} is the tensile part of a strain.
     *
     * <p>In physics its first derivative is exact, also where eigenvalues are equal or nearly so. Its second is not. The
     * function may capture other values of the physics, such as a trace. It is also called at points between the
     * eigenvalues.
     *
     * @throws IllegalArgumentException if this tensor is not symmetric, beyond rounding
     */
    @CheckReturnValue
    public Tensor mapEigenvalues(DoubleUnaryOperator function) {
        return ofRows(SpectralFunction.apply(rows, function, true));
    }

    /** As {@link #mapEigenvalues}, for a function that is known to keep the digits of a tiny argument. */
    private Tensor mapExactly(DoubleUnaryOperator function) {
        return ofRows(SpectralFunction.apply(rows, function, false));
    }

    private static Tensor ofRows(double[] rows) {
        return of((i, j) -> rows[3 * i + j]);
    }

    /** The logarithm of a symmetric, positive definite tensor, as {@link #mapEigenvalues} defines it. */
    @CheckReturnValue
    public Tensor log() {
        return mapExactly(Math::log);
    }

    /** log(I + T) of a symmetric T, to full precision however small T is. Of twice the Green strain, it is log C. */
    @CheckReturnValue
    public Tensor log1p() {
        return mapExactly(Math::log1p);
    }

    /** The exponential of a symmetric tensor, as {@link #mapEigenvalues} defines it. */
    @CheckReturnValue
    public Tensor exp() {
        return mapExactly(Math::exp);
    }

    /** exp(T) - I of a symmetric T, to full precision however small T is. */
    @CheckReturnValue
    public Tensor expm1() {
        return mapExactly(Math::expm1);
    }

    /** The square root of a symmetric, positive definite tensor, as {@link #mapEigenvalues} defines it. */
    @CheckReturnValue
    public Tensor sqrt() {
        return mapExactly(Math::sqrt);
    }

    /** A power of a symmetric tensor, which must be positive definite unless the exponent is a whole number. */
    @CheckReturnValue
    public Tensor pow(double exponent) {
        return mapExactly(eigenvalue -> Math.pow(eigenvalue, exponent));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Tensor tensor && Arrays.equals(rows, tensor.rows);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(rows);
    }

    /** Row by row. */
    @Override
    public String toString() {
        return Arrays.toString(rows);
    }
}
