package dev.jceed.conformance;

import dev.jceed.Ceed;
import dev.jceed.Eval;
import dev.jceed.Operator;
import dev.jceed.QFunction;
import dev.jceed.Restriction;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.Random;

/**
 * A pointwise operator whose physics fails in each of the three ways, by its input. Its parameters are too many for a
 * kernel's arguments, so they lie in device memory.
 */
final class Fragile {
    private static final int SCALES = 600;

    /** An input that the physics fails on, and a part of the message. */
    enum Poison {
        THROW(-1, "a negative input"),
        INDEX(SCALES + 0.5, "index"),
        /** Also what a point that failed leaves in its output. */
        LOOP(0, "tripLimit");

        final double value;
        final String text;

        Poison(double value, String text) {
            this.value = value;
            this.text = text;
        }

        /** A copy of the values, with one of them spoiled. */
        double[] in(double[] values) {
            double[] spoiled = values.clone();
            spoiled[spoiled.length * 2 / 3] = value;
            return spoiled;
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // how physics declares a table
    record Table(double[] scales) {}

    static final Table TABLE = table(1);

    private static final QFunction PHYSICS = QFunction.named("fragile")
            .parameters(TABLE)
            .tripLimit(50)
            .input("u", 1, Eval.NONE)
            .output("v", 1, Eval.NONE)
            .body((table, u, v) -> v[0] = at(table, u[0]));

    private Fragile() {}

    static Table table(long seed) {
        return new Table(Entries.random(new Random(seed), SCALES));
    }

    private static double at(Table table, double u) {
        if (u < 0) {
            throw new ArithmeticException("a negative input");
        }
        double raised = u;
        while (raised < 1) {
            raised *= 2;
        }
        return table.scales()[(int) u] * raised;
    }

    /** For vectors as long as the mixer's. */
    static Operator build(Ceed ceed, Mixer sizes, String name, Arena arena) {
        Restriction points = Mixer.inOrder(sizes.length / Mixer.POINTS);
        return ceed.operator(PHYSICS)
                .named(name)
                .active("u", points)
                .active("v", points)
                .build(arena);
    }

    static double[] answer(Table table, double[] input) {
        return Arrays.stream(input).map(u -> at(table, u)).toArray();
    }
}
