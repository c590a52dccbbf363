package dev.jceed.conformance;

import dev.jceed.Basis;
import dev.jceed.Eval;
import dev.jceed.Point;
import dev.jceed.QFunction;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * An operator described apart from any backend, for {@link Instance} to build and {@link DenseOracle} to evaluate.
 * Fields name their vectors: {@link #U} and {@link #V} are the active ones, and any other is passive.
 */
final class Problem {
    static final String U = "u";
    static final String V = "v";

    /** A weight has no vector and no layout, and a pass-through field has no basis. */
    record Field(String name, String vector, boolean output, Eval eval, Layout layout, Basis basis) {
        int size() {
            return eval == Eval.WEIGHT ? 1 : layout.components() * DenseBasis.directions(basis, eval);
        }

        boolean isActive() {
            return U.equals(vector) || V.equals(vector);
        }
    }

    private final Law law;
    private final List<Field> fields = new ArrayList<>();
    private boolean lawIsParameter;

    Problem(Law law) {
        this.law = law;
    }

    /** Problems of one shape share a kernel, since the law is always the same. */
    static Problem linear() {
        return new Problem(LinearLaw.seeded(1));
    }

    /** Passes the law, which is a record, as the operator's parameters rather than as a captured constant. */
    Problem withLawAsParameters() {
        lawIsParameter = true;
        return this;
    }

    Problem reads(String vector, Layout layout) {
        return add(vector, false, Eval.NONE, layout, null);
    }

    Problem reads(String vector, Layout layout, Basis basis, Eval... evals) {
        List.of(evals).forEach(eval -> add(vector, false, eval, layout, basis));
        return this;
    }

    Problem weights(Basis basis) {
        return add(null, false, Eval.WEIGHT, null, basis);
    }

    Problem writes(String vector, Layout layout) {
        return add(vector, true, Eval.NONE, layout, null);
    }

    Problem writes(String vector, Layout layout, Basis basis, Eval... evals) {
        List.of(evals).forEach(eval -> add(vector, true, eval, layout, basis));
        return this;
    }

    private Problem add(String vector, boolean output, Eval eval, Layout layout, Basis basis) {
        fields.add(new Field("field" + fields.size(), vector, output, eval, layout, basis));
        return this;
    }

    Law law() {
        return law;
    }

    List<Field> fields() {
        return List.copyOf(fields);
    }

    List<Field> inputs() {
        return fields.stream().filter(field -> !field.output()).toList();
    }

    List<Field> outputs() {
        return fields.stream().filter(Field::output).toList();
    }

    int elements() {
        return outputs().getFirst().layout().elements();
    }

    int points() {
        Field field = fields.getFirst();
        return field.basis() != null
                ? field.basis().pointCount()
                : field.layout().nodes();
    }

    /** One of the layouts of each vector. */
    Map<String, Layout> vectors() {
        Map<String, Layout> vectors = new LinkedHashMap<>();
        fields.stream()
                .filter(field -> field.vector() != null)
                .forEach(field -> vectors.putIfAbsent(field.vector(), field.layout()));
        return vectors;
    }

    /** Values for every vector. Those of the outputs show whether an apply overwrites or sums. */
    Map<String, double[]> randomValues(long seed) {
        Random random = new Random(seed);
        Map<String, double[]> values = new LinkedHashMap<>();
        vectors().forEach((name, layout) -> values.put(name, Numbers.random(random, layout.length())));
        return values;
    }

    static int slots(List<Field> fields) {
        return fields.stream().mapToInt(Field::size).sum();
    }

    QFunction physics() {
        QFunction.Builder builder = QFunction.named("problem");
        for (Field field : fields) {
            if (field.output()) {
                builder.output(field.name(), field.size(), field.eval());
            } else {
                builder.input(field.name(), field.size(), field.eval());
            }
        }
        Packing packing = new Packing(names(inputs()), slots(inputs()), names(outputs()), slots(outputs()));
        Law constant = law;
        return lawIsParameter
                ? builder.parameters((Record) law).pointBody((given, point) -> packing.apply((Law) given, point))
                : builder.pointBody(point -> packing.apply(constant, point));
    }

    private static String[] names(List<Field> fields) {
        return fields.stream().map(Field::name).toArray(String[]::new);
    }

    /** Runs as a part of the physics. */
    @SuppressWarnings("ArrayRecordComponent") // physics reads arrays, and no collection
    private record Packing(String[] inputs, int inputSlots, String[] outputs, int outputSlots) {
        void apply(Law law, Point point) {
            double[] in = new double[inputSlots];
            double[] out = new double[outputSlots];
            int next = 0;
            for (String name : inputs) {
                double[] field = point.input(name);
                System.arraycopy(field, 0, in, next, field.length);
                next += field.length;
            }
            law.apply(in, out);
            next = 0;
            for (String name : outputs) {
                double[] field = point.output(name);
                System.arraycopy(out, next, field, 0, field.length);
                next += field.length;
            }
        }
    }
}
