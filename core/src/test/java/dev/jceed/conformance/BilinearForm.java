package dev.jceed.conformance;

import dev.jceed.Basis;
import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Eval;
import dev.jceed.Operator;
import dev.jceed.Point;
import dev.jceed.QFunction;
import dev.jceed.Restriction;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * A linear operator in which each input slot gives to each output slot, by the parameter {@code gain} times an entry of the
 * passive field {@code k}. Those are random at every point, and laid out like an assembled QFunction.
 */
final class BilinearForm {
    static final double GAIN = 0.75;

    record Gain(double gain) {}

    /** A pass-through space has no basis. */
    record Space(Layout layout, Basis basis) {}

    private record Field(String name, Eval eval, Space space) {
        int size() {
            return space.layout.components() * (space.basis == null ? 1 : space.basis.size(eval));
        }
    }

    private final List<Field> inputs = new ArrayList<>();
    private final List<Field> outputs = new ArrayList<>();
    private Cloud cloud;

    /** With the same fields in and out. */
    static BilinearForm on(Layout layout, Basis basis, Eval... evals) {
        return new BilinearForm().from(layout, basis, evals).to(layout, basis, evals);
    }

    BilinearForm from(Layout layout, Basis basis, Eval... evals) {
        List.of(evals).forEach(eval -> inputs.add(new Field("u" + inputs.size(), eval, new Space(layout, basis))));
        return this;
    }

    BilinearForm to(Layout layout, Basis basis, Eval... evals) {
        List.of(evals).forEach(eval -> outputs.add(new Field("v" + outputs.size(), eval, new Space(layout, basis))));
        return this;
    }

    BilinearForm at(Cloud points) {
        cloud = points;
        return this;
    }

    /** The distinct spaces, in the order of declaration. */
    List<Space> spaces(boolean output) {
        return (output ? outputs : inputs).stream().map(Field::space).distinct().toList();
    }

    Restriction coefficientLayout() {
        int size = slots(inputs) * slots(outputs);
        Space first = inputs.getFirst().space;
        return cloud != null
                ? cloud.points.withComponents(size)
                : Restriction.pointData(
                        first.layout.elements(),
                        first.basis == null ? first.layout.nodes() : first.basis.pointCount(),
                        size);
    }

    double[] coefficients() {
        return Numbers.random(new Random(Agreement.SEED), coefficientLayout().elementVectorLength());
    }

    Operator build(Ceed ceed) {
        Restriction layout = coefficientLayout();
        if (cloud != null) {
            return build(ceed, ceed.vector(Numbers.random(new Random(Agreement.SEED), layout.length())));
        }
        CeedVector k = ceed.vector(layout);
        k.writePointData(layout, coefficients());
        return build(ceed, k);
    }

    Operator build(Ceed ceed, CeedVector k) {
        Operator.Builder builder = ceed.operator(physics());
        if (cloud != null) {
            builder.atPoints(cloud.points, ceed.vector(cloud.coordinates));
        }
        for (List<Field> side : List.of(inputs, outputs)) {
            for (Field field : side) {
                if (field.space.basis == null) {
                    builder.active(field.name, field.space.layout.restriction());
                } else {
                    builder.active(field.name, field.space.layout.restriction(), field.space.basis);
                }
            }
        }
        return builder.passive("k", coefficientLayout(), k).build();
    }

    private QFunction physics() {
        var builder = QFunction.named("form").parameters(new Gain(GAIN));
        inputs.forEach(field -> builder.input(field.name, field.size(), field.eval));
        builder.input("k", slots(inputs) * slots(outputs), Eval.NONE);
        outputs.forEach(field -> builder.output(field.name, field.size(), field.eval));
        String[] from = inputs.stream().map(Field::name).toArray(String[]::new);
        String[] to = outputs.stream().map(Field::name).toArray(String[]::new);
        return builder.pointBody((parameters, point) -> couple(parameters.gain(), point, from, to));
    }

    private static void couple(double gain, Point point, String[] from, String[] to) {
        double[] k = point.input("k");
        int next = 0;
        for (String input : from) {
            for (double u : point.input(input)) {
                for (String output : to) {
                    double[] v = point.output(output);
                    for (int o = 0; o < v.length; o++) {
                        v[o] += gain * k[next++] * u;
                    }
                }
            }
        }
    }

    private static int slots(List<Field> fields) {
        return fields.stream().mapToInt(Field::size).sum();
    }
}
