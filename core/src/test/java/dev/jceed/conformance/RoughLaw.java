package dev.jceed.conformance;

import java.util.Random;

/** Unsymmetric, nonlinear physics with a branch, calls, records, a table indexed by data and a data-dependent loop. */
@SuppressWarnings("ArrayRecordComponent") // arrays are how parameters hold tables
record RoughLaw(LinearLaw linear, double[] table) implements Law {
    static RoughLaw seeded(long seed) {
        return new RoughLaw(LinearLaw.seeded(seed), Numbers.random(new Random(~seed), 7));
    }

    /** Everything that steers the law at one point. */
    record State(double strain, double load) {
        boolean yields() {
            return strain > 0.3 * load;
        }

        int row(int rows) {
            return (int) (Math.abs(strain) * 5) % rows;
        }

        Relaxation relax() {
            double rest = 4 * Math.abs(load);
            int steps = 0;
            while (rest > 1) {
                rest *= 0.6;
                steps++;
            }
            return new Relaxation(steps, rest);
        }
    }

    record Relaxation(int steps, double rest) {}

    State state(double[] in) {
        return new State(linear.row(50, in), linear.row(51, in));
    }

    @Override
    public void apply(double[] in, double[] out) {
        State state = state(in);
        double stiffness;
        if (state.yields()) {
            stiffness = 1 / Math.sqrt(1 + state.strain() * state.strain());
        } else {
            stiffness = 1.5 + Math.tanh(state.load());
        }
        double tabulated = table[state.row(table.length)];
        Relaxation relaxed = state.relax();
        for (int row = 0; row < out.length; row++) {
            out[row] = stiffness * linear.row(row, in)
                    + tabulated * in[row % in.length]
                    + relaxed.rest() * (relaxed.steps() - row);
        }
    }
}
