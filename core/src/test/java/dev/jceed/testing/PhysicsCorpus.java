package dev.jceed.testing;

import static dev.jceed.Eval.NONE;

import dev.jceed.Body;
import dev.jceed.QFunction;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * Bodies that cover the Java which physics may use, for any backend to run against the lambda itself.
 *
 * <p>Each has the input "x" of {@link #INPUT_SIZE} slots and the output "y", both NONE. None fails on inputs from -{@link
 * #RANGE} to {@link #RANGE}, but those of {@link #faulting()}.
 */
public final class PhysicsCorpus {
    public static final int INPUT_SIZE = 6;
    public static final double RANGE = 3;

    /** A body, and the size of its output. */
    public record Case(QFunction function, int outputSize) {
        @Override
        public String toString() {
            return function.name();
        }
    }

    private PhysicsCorpus() {}

    /** The bodies that succeed on every input in range. */
    public static List<Case> cases() {
        return Stream.of(NumberBodies.cases(), ControlBodies.cases(), ObjectBodies.cases(), TableBodies.cases())
                .flatMap(List::stream)
                .toList();
    }

    /** Bodies that succeed where the first slot of "x" is from 0 up to 1, and fail where it is 2 or more. */
    public static List<Case> faulting() {
        return FaultingBodies.cases();
    }

    /** One point's input. */
    public static double[] input(RandomGenerator random) {
        return random.doubles(INPUT_SIZE, -RANGE, RANGE).toArray();
    }

    static Case named(String name, int outputSize, Body.Of2 body) {
        return new Case(fields(name, outputSize).body(body), outputSize);
    }

    static <P extends Record> Case named(String name, int outputSize, P parameters, Body.With2<P> body) {
        return new Case(fields(name, outputSize).parameters(parameters).body(body), outputSize);
    }

    static QFunction.Builder fields(String name, int outputSize) {
        return QFunction.named(name).input("x", INPUT_SIZE, NONE).output("y", outputSize, NONE);
    }

    /** An index below {@code count} that depends on the digits of a value, and is in range even for NaN. */
    static int index(double value, int count) {
        return Math.floorMod((int) (value * 1000), count);
    }
}
