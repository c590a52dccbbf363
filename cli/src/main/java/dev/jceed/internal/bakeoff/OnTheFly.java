package dev.jceed.internal.bakeoff;

import static dev.jceed.Eval.GRAD;
import static dev.jceed.Eval.INTERP;
import static dev.jceed.Eval.WEIGHT;

import dev.jceed.QFunction;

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
                    double volume = weights[0] * tangent(dx, 0).dot(normal(dx, 0));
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
                    // The normals over the determinant are the dual basis, which makes a gradient physical.
                    Triple first = normal(dx, 0);
                    Triple second = normal(dx, 1);
                    Triple third = normal(dx, 2);
                    double scale = weights[0] / tangent(dx, 0).dot(first);
                    for (int c = 0; c < components; c++) {
                        Triple gradient = first.times(du[c])
                                .plus(second.times(du[components + c]))
                                .plus(third.times(du[2 * components + c]));
                        dv[c] = scale * first.dot(gradient);
                        dv[components + c] = scale * second.dot(gradient);
                        dv[2 * components + c] = scale * third.dot(gradient);
                    }
                });
    }

    /** The derivative of the position along one reference direction. */
    private static Triple tangent(double[] dx, int direction) {
        return new Triple(dx[3 * direction], dx[3 * direction + 1], dx[3 * direction + 2]);
    }

    /** The area vector of the surface on which one reference coordinate is constant. */
    private static Triple normal(double[] dx, int direction) {
        return tangent(dx, (direction + 1) % 3).cross(tangent(dx, (direction + 2) % 3));
    }

    private record Triple(double x, double y, double z) {
        Triple plus(Triple other) {
            return new Triple(x + other.x, y + other.y, z + other.z);
        }

        Triple times(double factor) {
            return new Triple(factor * x, factor * y, factor * z);
        }

        double dot(Triple other) {
            return x * other.x + y * other.y + z * other.z;
        }

        Triple cross(Triple other) {
            return new Triple(y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x);
        }
    }
}
