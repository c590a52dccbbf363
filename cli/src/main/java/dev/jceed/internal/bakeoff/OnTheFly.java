package dev.jceed.internal.bakeoff;

import static dev.jceed.Eval.GRAD;
import static dev.jceed.Eval.INTERP;
import static dev.jceed.Eval.WEIGHT;

import dev.jceed.QFunction;
import dev.jceed.fem.Tensor;

/** Mass and Laplace physics that take the geometry from the coordinate gradient, as a user would write them. */
@SuppressWarnings("serial") // the bodies are serializable so that their bytecode can be found, and are never stored
final class OnTheFly {
    private OnTheFly() {}

    static QFunction mass(int components) {
        return QFunction.named("mass on the fly")
                .input("u", components, INTERP)
                .input("dx", 9, GRAD)
                .input("weights", 1, WEIGHT)
                .output("v", components, INTERP)
                .body((u, dx, weights, v) -> {
                    double volume = weights[0] * tangents(dx).determinant();
                    for (int c = 0; c < components; c++) {
                        v[c] = volume * u[c];
                    }
                });
    }

    static QFunction laplace(int components) {
        return QFunction.named("Laplace on the fly")
                .input("du", 3 * components, GRAD)
                .input("dx", 9, GRAD)
                .input("weights", 1, WEIGHT)
                .output("dv", 3 * components, GRAD)
                .body((du, dx, weights, dv) -> {
                    // The cofactors over the determinant are the inverse Jacobian, which makes a gradient physical.
                    Tensor a = tangents(dx).cofactors();
                    double scale = weights[0] / tangents(dx).determinant();
                    for (int c = 0; c < components; c++) {
                        double[] g = new double[3];
                        for (int i = 0; i < 3; i++) {
                            g[i] = du[c] * a.get(0, i)
                                    + du[components + c] * a.get(1, i)
                                    + du[2 * components + c] * a.get(2, i);
                        }
                        for (int d = 0; d < 3; d++) {
                            double sum = a.get(d, 0) * g[0] + a.get(d, 1) * g[1] + a.get(d, 2) * g[2];
                            dv[d * components + c] = scale * sum;
                        }
                    }
                });
    }

    /** Each row is the derivative of the position along one reference direction. */
    private static Tensor tangents(double[] dx) {
        return Tensor.of((direction, i) -> dx[3 * direction + i]);
    }
}
