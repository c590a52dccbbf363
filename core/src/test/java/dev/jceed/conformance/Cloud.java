package dev.jceed.conformance;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Eval;
import dev.jceed.Plan;
import dev.jceed.Restriction;
import dev.jceed.conformance.Problem.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Points at random places in cells, numbered in random order, among two that lie in no cell. It evaluates a {@link
 * Problem} at them with none of the library's arithmetic.
 */
final class Cloud {
    private static final int STRAYS = 2;

    final int dimension;
    final int pointCount;
    final Restriction points;

    /** As {@code [point][direction]}. The strays' are NaN, so that any use of them shows. */
    final double[] coordinates;

    private final int[] starts;
    private final int[] numbers;

    Cloud(Random random, int dimension, int... pointsInCells) {
        this.dimension = dimension;
        starts = new int[pointsInCells.length + 1];
        for (int cell = 0; cell < pointsInCells.length; cell++) {
            starts[cell + 1] = starts[cell] + pointsInCells[cell];
        }
        pointCount = starts[pointsInCells.length] + STRAYS;
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, pointCount).boxed().toList());
        Collections.shuffle(order, random);
        numbers = order.stream().skip(STRAYS).mapToInt(Integer::intValue).toArray();
        points = Restriction.atPoints(dimension, pointCount, starts, numbers);
        coordinates = Entries.filled(pointCount * dimension, Double.NaN);
        move(random);
    }

    /** Gives each point another place in its cell. */
    void move(Random random) {
        for (int number : numbers) {
            for (int d = 0; d < dimension; d++) {
                coordinates[number * dimension + d] = random.nextDouble(-1, 1);
            }
        }
    }

    int cells() {
        return starts.length - 1;
    }

    int number(int cell, int point) {
        return numbers[starts[cell] + point];
    }

    double[] place(int number) {
        return Arrays.copyOfRange(coordinates, number * dimension, (number + 1) * dimension);
    }

    /** Of data at the points. */
    Layout data(int components) {
        return new Layout(
                Layout.Kind.OFFSETS,
                points.withComponents(components),
                pointCount * components,
                (e, n, c) -> number(e, n) * components + c);
    }

    Instance build(Ceed ceed, Problem problem, Map<String, double[]> values, CeedVector places) {
        return new Instance(
                ceed, problem, values, ceed.operator(problem.physics()).atPoints(points, places));
    }

    /** Holds every form of apply against {@link #action}, and returns how the operator ran. */
    Plan check(Ceed ceed, Problem problem) {
        Map<String, double[]> values = problem.randomValues(Agreement.SEED);
        try (CeedVector places = ceed.vector(coordinates);
                Instance instance = build(ceed, problem, values, places)) {
            return Agreement.check(instance, values, action(problem, values));
        }
    }

    /** What an apply leaves in each output vector. */
    Map<String, double[]> action(Problem problem, Map<String, double[]> values) {
        Map<String, double[]> action = new LinkedHashMap<>();
        for (Field field : problem.outputs()) {
            action.put(field.vector(), new double[field.layout().length()]);
        }
        for (int cell = 0; cell < cells(); cell++) {
            for (int point = 0; point < starts[cell + 1] - starts[cell]; point++) {
                double[] in = new double[Problem.slots(problem.inputs())];
                double[] out = new double[Problem.slots(problem.outputs())];
                forEachTerm(problem.inputs(), cell, point, (vector, slot, position, factor) -> {
                    in[slot] += vector == null ? factor : factor * values.get(vector)[position];
                });
                problem.law().apply(in, out);
                forEachTerm(problem.outputs(), cell, point, (vector, slot, position, factor) -> {
                    action.get(vector)[position] += factor * out[slot];
                });
            }
        }
        return action;
    }

    /** Joins a slot at a point to a position in a vector. A weight has no vector. */
    private interface Terms {
        void accept(String vector, int slot, int position, double factor);
    }

    private void forEachTerm(List<Field> fields, int cell, int point, Terms terms) {
        double[] x = place(number(cell, point));
        int slot = 0;
        for (Field field : fields) {
            for (int own = 0; own < field.size(); own++, slot++) {
                Layout layout = field.layout();
                if (field.eval() == Eval.WEIGHT) {
                    terms.accept(null, slot, -1, 1);
                } else if (field.eval() == Eval.NONE) {
                    terms.accept(field.vector(), slot, layout.positions().of(cell, point, own), 1);
                } else {
                    for (int n = 0; n < layout.nodes(); n++) {
                        double factor = DenseBasis.at(field.basis(), field.eval(), own / layout.components(), n, x);
                        int position = layout.positions().of(cell, n, own % layout.components());
                        terms.accept(field.vector(), slot, position, factor);
                    }
                }
            }
        }
    }
}
