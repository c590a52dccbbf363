package dev.jceed.internal.workloads;

import static dev.jceed.Eval.GRAD;
import static dev.jceed.Eval.NONE;
import static dev.jceed.Eval.WEIGHT;

import dev.jceed.QFunction;

/**
 * A compressible solid whose first Piola stress is mu (F - F^-T) + lambda ln(det F) F^-T. Only the residual is written
 * here, as a user would, and jceed derives the Jacobian. Matrices are 3 by 3, row by row.
 */
@SuppressWarnings("serial") // the bodies are serializable so that their bytecode can be found, and are never stored
final class NeoHookean {
    /** The reference coordinates' derivatives, {@code [reference][physical]}, and then the weighted volume. */
    static final int FACTORS = 10;

    // neohookean.h has the same.
    private static final double MU = 1;
    private static final double LAMBDA = 2;

    private NeoHookean() {}

    static QFunction geometry() {
        return QFunction.named("solid geometry")
                .input("dx", 9, GRAD)
                .input("weights", 1, WEIGHT)
                .output("qdata", FACTORS, NONE)
                .body((dx, weights, qdata) -> qdata[9] = weights[0] * invertTransposed(dx, qdata));
    }

    static QFunction residual() {
        return QFunction.named("Neo-Hookean")
                .input("du", 9, GRAD)
                .input("qdata", FACTORS, NONE)
                .output("dv", 9, GRAD)
                .body((du, qdata, dv) -> {
                    double[] f = {1, 0, 0, 0, 1, 0, 0, 0, 1};
                    for (int i = 0; i < 9; i++) {
                        for (int r = 0; r < 3; r++) {
                            f[i] += du[3 * r + i / 3] * qdata[3 * r + i % 3];
                        }
                    }
                    double[] inverse = new double[9];
                    double pressure = LAMBDA * Math.log(invertTransposed(f, inverse)) - MU;
                    for (int i = 0; i < 9; i++) {
                        double stress = qdata[9] * (MU * f[i] + pressure * inverse[i]);
                        for (int r = 0; r < 3; r++) {
                            dv[3 * r + i / 3] += stress * qdata[3 * r + i % 3];
                        }
                    }
                });
    }

    /** Fills the first nine entries of the result, and returns the determinant. */
    private static double invertTransposed(double[] m, double[] result) {
        for (int i = 0; i < 9; i++) {
            int below = (i / 3 + 1) % 3 * 3;
            int above = (i / 3 + 2) % 3 * 3;
            result[i] =
                    m[below + (i + 1) % 3] * m[above + (i + 2) % 3] - m[below + (i + 2) % 3] * m[above + (i + 1) % 3];
        }
        double determinant = m[0] * result[0] + m[1] * result[1] + m[2] * result[2];
        double reciprocal = 1 / determinant;
        for (int i = 0; i < 9; i++) {
            result[i] *= reciprocal;
        }
        return determinant;
    }
}
