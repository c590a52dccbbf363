package dev.jceed.internal.cli;

import static java.util.stream.Collectors.joining;

import dev.jceed.internal.formula.Formula;
import java.util.List;

/** An option's point or direction, such as {@code 1,0,sqrt(2)}. */
record Coordinates(List<Double> values) {
    static Coordinates parse(String text) {
        return new Coordinates(Formula.parseList(text, List.of()).stream()
                .map(formula -> formula.applyAsDouble(new double[0]))
                .toList());
    }

    /** @throws IllegalArgumentException unless there are so many */
    double[] toArray(String option, int count) {
        if (values.size() != count) {
            throw new IllegalArgumentException(option + " needs " + count + " numbers, and got " + this);
        }
        return values.stream().mapToDouble(Double::doubleValue).toArray();
    }

    @Override
    public String toString() {
        return values.stream().map(String::valueOf).collect(joining(", ", "(", ")"));
    }
}
