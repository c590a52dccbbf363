package dev.jceed.testing;

import static dev.jceed.testing.PhysicsCorpus.named;

import dev.jceed.testing.PhysicsCorpus.Case;
import java.util.Arrays;
import java.util.List;

/** Bodies that succeed where x[0] is from 0 up to 1, and fail where it is 2 or more. */
@SuppressWarnings("UnnecessaryStringBuilder") // it stands for Java that physics cannot otherwise use
final class FaultingBodies {
    private static final double[] PAIR = {1.5, 2.5};

    private FaultingBodies() {}

    @SuppressWarnings("ArrayRecordComponent")
    record Curve(double[] samples) {}

    static List<Case> cases() {
        return List.of(
                named("a throw", 1, (x, y) -> {
                    if (x[0] >= 2) {
                        throw new IllegalStateException("J = " + x[0] + " in slot " + PAIR.length);
                    }
                    y[0] = x[1];
                }),
                named("a throw with an elaborate message", 1, (x, y) -> {
                    if (x[0] >= 2 || x[0] < 0) {
                        throw new ArithmeticException(new StringBuilder("at ")
                                .append(Arrays.toString(x))
                                .toString());
                    }
                    y[0] = x[1];
                }),
                named("a throw inside a loop", 1, (x, y) -> {
                    for (int i = 0; i < 500; i++) {
                        y[0] += x[0];
                        check(y[0]);
                    }
                }),
                named("a table's end", 1, (x, y) -> y[0] = PAIR[(int) x[0]]),
                named("a parameter's end", 1, new Curve(PAIR), (c, x, y) -> y[0] = c.samples()[(int) x[0]]),
                named("an output's end", 2, (x, y) -> y[(int) x[0]] = x[1]),
                named("a long array's end", 1, (x, y) -> {
                    double[] bins = new double[50];
                    bins[(int) (x[0] * 49)] = x[1];
                    y[0] = bins[7] + x[2];
                }),
                named("a division by zero", 1, (x, y) -> {
                    int quotient = 7 / (x[0] < 2 ? 2 : 0);
                    y[0] = x[1] * quotient;
                }),
                named("an overflow", 1, (x, y) -> y[0] = Math.addExact(Integer.MAX_VALUE - 1, (int) x[0])),
                named("a null", 1, (x, y) -> y[0] = (x[0] < 2 ? x : null)[1]),
                named("an endless loop", 1, (x, y) -> {
                    double left = x[0];
                    while (left >= 2) {
                        left = Math.max(left, x[1]);
                    }
                    y[0] = left;
                }),
                named("a loop with no exit", 1, (x, y) -> {
                    y[0] = x[1];
                    if (x[0] >= 2) {
                        while (true) {
                            y[0] += x[2];
                        }
                    }
                }));
    }

    private static void check(double sum) {
        if (sum > 600) {
            throw new IllegalArgumentException(String.format("the sum %g is too large", sum));
        }
    }
}
