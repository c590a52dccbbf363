package dev.jceed;

import static dev.jceed.Eval.GRAD;
import static dev.jceed.Eval.INTERP;
import static dev.jceed.Eval.NONE;
import static dev.jceed.Eval.WEIGHT;

import dev.jceed.internal.annotation.ConstantArrays;
import dev.jceed.internal.qfunction.BuiltInQFunctions;

/**
 * Ready-made physics, with libCEED's field names and orderings. Each is an ordinary lambda, so your own runs as fast.
 *
 * <p>A "build" function turns the gradient of the mesh coordinates into point data, which its partner then reads. Every
 * method throws {@link IllegalArgumentException} for a dimension other than 1, 2 or 3, or a count below 1.
 */
@ConstantArrays
public final class Gallery {
    /** Where entry (i, j) of a symmetric matrix is stored, for each dimension from 1. */
    private static final int[][][] SYMMETRIC = {{{0}}, {{0, 2}, {2, 1}}, {{0, 5, 4}, {5, 1, 3}, {4, 3, 2}}};

    private Gallery() {}

    /**
     * Returns the weight times the Jacobian's determinant. The inputs are "dx" (GRAD, {@code dimension * dimension})
     * and "weights", and the output is "qdata" (NONE, 1).
     */
    public static QFunction massBuild(int dimension) {
        return geometry("massBuild", dimension)
                .output("qdata", 1, NONE)
                .body((dx, weights, qdata) -> qdata[0] = determinant(dx, dimension) * weights[0]);
    }

    /**
     * Returns the mass term. The inputs are "u" (INTERP, {@code components}) and the "qdata" of {@link #massBuild}, and
     * the output is "v" (INTERP, {@code components}).
     */
    public static QFunction mass(int components) {
        return QFunction.named("mass")
                .input("u", checkComponents(components), INTERP)
                .input("qdata", 1, NONE)
                .output("v", components, INTERP)
                .body((u, qdata, v) -> {
                    for (int c = 0; c < components; c++) {
                        v[c] = qdata[0] * u[c];
                    }
                });
    }

    /**
     * Returns the symmetric matrix w det(J) J<sup>-1</sup> J<sup>-T</sup>. The inputs are "dx" (GRAD, {@code dimension
     * * dimension}) and "weights". The output "qdata" (NONE) holds entry 00 in 1D; 00, 11, 01 in 2D; and 00, 11, 22,
     * 12, 02, 01 in 3D.
     */
    public static QFunction poissonBuild(int dimension) {
        return geometry("poissonBuild", dimension)
                .output("qdata", dimension * (dimension + 1) / 2, NONE)
                .body((dx, weights, qdata) -> {
                    double scale = weights[0] / determinant(dx, dimension);
                    for (int i = 0; i < dimension; i++) {
                        for (int j = i; j < dimension; j++) {
                            double sum = cofactor(dx, dimension, i, 0) * cofactor(dx, dimension, j, 0);
                            for (int c = 1; c < dimension; c++) {
                                sum += cofactor(dx, dimension, i, c) * cofactor(dx, dimension, j, c);
                            }
                            qdata[SYMMETRIC[dimension - 1][i][j]] = scale * sum;
                        }
                    }
                });
    }

    /**
     * Returns the Laplacian of each component. The inputs are "du" (GRAD, {@code dimension * components}) and the
     * "qdata" of {@link #poissonBuild}, and the output is "dv" (GRAD, {@code dimension * components}).
     */
    public static QFunction poisson(int dimension, int components) {
        int size = (int) Math.min((long) checkDimension(dimension) * checkComponents(components), Integer.MAX_VALUE);
        return QFunction.named("poisson")
                .input("du", size, GRAD)
                .input("qdata", dimension * (dimension + 1) / 2, NONE)
                .output("dv", size, GRAD)
                .body((du, qdata, dv) -> {
                    for (int i = 0; i < dimension; i++) {
                        int[] row = SYMMETRIC[dimension - 1][i];
                        for (int c = 0; c < components; c++) {
                            double sum = qdata[row[0]] * du[c];
                            for (int j = 1; j < dimension; j++) {
                                sum += qdata[row[j]] * du[j * components + c];
                            }
                            dv[i * components + c] = sum;
                        }
                    }
                });
    }

    /**
     * Returns a copy from "input" to "output", which moves data between nodes and points or between two bases.
     *
     * @throws IllegalArgumentException also if {@code out} is WEIGHT, or {@code in} is and the size is not 1
     */
    public static QFunction identity(int size, Eval in, Eval out) {
        return new QFunction(BuiltInQFunctions.identity(size, in.mode(), out.mode()));
    }

    /**
     * Returns a copy of the first of the {@code size} values of "input" to "output", which has one value.
     *
     * @throws IllegalArgumentException also if {@code out} is WEIGHT, or {@code in} is and the size is not 1
     */
    public static QFunction identityToScalar(int size, Eval in, Eval out) {
        return QFunction.named("identityToScalar")
                .input("input", size, in)
                .output("output", 1, out)
                .body((input, output) -> output[0] = input[0]);
    }

    /**
     * Returns the product, value by value, of "input" and "scale" (NONE) as "output". All three have {@code size}
     * values.
     *
     * @throws IllegalArgumentException also if {@code out} is WEIGHT, or {@code in} is and the size is not 1
     */
    public static QFunction scale(int size, Eval in, Eval out) {
        return new QFunction(BuiltInQFunctions.scale("scale", size, size, in.mode(), out.mode()));
    }

    /**
     * Returns the {@code size} values of "input" times the one value of "scale" (NONE) as "output".
     *
     * @throws IllegalArgumentException also if {@code out} is WEIGHT, or {@code in} is and the size is not 1
     */
    public static QFunction scaleByScalar(int size, Eval in, Eval out) {
        return new QFunction(BuiltInQFunctions.scale("scaleByScalar", size, 1, in.mode(), out.mode()));
    }

    private static QFunction.Builder geometry(String name, int dimension) {
        return QFunction.named(name)
                .input("dx", checkDimension(dimension) * dimension, GRAD)
                .input("weights", 1, WEIGHT);
    }

    private static double determinant(double[] dx, int dimension) {
        double sum = dx[0] * cofactor(dx, dimension, 0, 0);
        for (int c = 1; c < dimension; c++) {
            sum += dx[c] * cofactor(dx, dimension, 0, c);
        }
        return sum;
    }

    /** The cofactor of slot (d, c), which is det(J) times the derivative of reference direction d by coordinate c. */
    private static double cofactor(double[] dx, int dimension, int d, int c) {
        if (dimension == 1) {
            return 1;
        }
        if (dimension == 2) {
            double opposite = dx[2 * (1 - d) + (1 - c)];
            return d == c ? opposite : -opposite;
        }
        int row1 = 3 * ((d + 1) % 3);
        int row2 = 3 * ((d + 2) % 3);
        int c1 = (c + 1) % 3;
        int c2 = (c + 2) % 3;
        return dx[row1 + c1] * dx[row2 + c2] - dx[row1 + c2] * dx[row2 + c1];
    }

    private static int checkDimension(int dimension) {
        if (dimension < 1 || dimension > 3) {
            throw new IllegalArgumentException("The dimension must be 1, 2 or 3, not " + dimension);
        }
        return dimension;
    }

    private static int checkComponents(int components) {
        if (components < 1) {
            throw new IllegalArgumentException("The number of components must be positive, not " + components);
        }
        return components;
    }
}
