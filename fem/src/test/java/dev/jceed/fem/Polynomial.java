package dev.jceed.fem;

import java.util.Random;

/** A sum of powers of random linear functions, whose derivatives have closed forms. */
@SuppressWarnings("serial") // never serialized
final class Polynomial implements SpatialFunction {
    private final int degree;

    /** Each term's factors of x, y and z, and its constant. */
    private final double[][] terms = new double[3][];

    Polynomial(int dimension, int degree, long seed) {
        this.degree = degree;
        Random random = new Random(seed);
        for (int term = 0; term < terms.length; term++) {
            terms[term] = random.doubles(4, -0.7, 0.9).toArray();
            terms[term][2] *= dimension - 2;
        }
    }

    @Override
    public double at(double x, double y, double z) {
        return derivative().at(x, y, z);
    }

    SpatialFunction derivative(int... directions) {
        return (x, y, z) -> {
            double sum = 0;
            for (double[] term : terms) {
                double factor = 1;
                for (int i = 0; i < directions.length; i++) {
                    factor *= (degree - i) * term[directions[i]];
                }
                double linear = term[0] * x + term[1] * y + term[2] * z + term[3];
                sum += factor * Math.pow(linear, Math.max(0, degree - directions.length));
            }
            return sum;
        };
    }

    double laplacian(double x, double y, double z) {
        return derivative(0, 0).at(x, y, z)
                + derivative(1, 1).at(x, y, z)
                + derivative(2, 2).at(x, y, z);
    }
}
