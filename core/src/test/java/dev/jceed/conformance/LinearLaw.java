package dev.jceed.conformance;

import java.util.Random;

/** A dense, unsymmetric matrix, so that each output depends on each input in a way of its own. */
@SuppressWarnings("ArrayRecordComponent") // arrays are how parameters hold tables
record LinearLaw(double[] coefficients) implements Law {
    /** The coefficients are reused in turn, and their number is a prime, so that no two rows are alike. */
    static LinearLaw seeded(long seed) {
        return new LinearLaw(Numbers.random(new Random(seed), 101));
    }

    @Override
    public void apply(double[] in, double[] out) {
        for (int row = 0; row < out.length; row++) {
            out[row] = row(row, in);
        }
    }

    double row(int row, double[] in) {
        double sum = 0;
        for (int column = 0; column < in.length; column++) {
            sum += coefficients[(row * in.length + column) % coefficients.length] * in[column];
        }
        return sum;
    }
}
