package dev.jceed.conformance;

import dev.jceed.Eval;
import dev.jceed.conformance.Problem.Field;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Evaluates E^T B^T D(B E u) as it is written, with dense matrices and none of the library's arithmetic. */
final class DenseOracle {
    private DenseOracle() {}

    /** What an apply leaves in each output vector. */
    static Map<String, double[]> action(Problem problem, Map<String, double[]> values) {
        double[][] in = inputsAtPoints(problem, values);
        double[][] out = new double[in.length][Problem.slots(problem.outputs())];
        for (int point = 0; point < in.length; point++) {
            problem.law().apply(in[point], out[point]);
        }
        Map<String, double[]> action = new LinkedHashMap<>();
        problem.outputs()
                .forEach(field ->
                        action.put(field.vector(), new double[field.layout().length()]));
        forEachEntry(problem, problem.outputs(), (field, point, slot, position, entry) -> {
            action.get(field.vector())[position] += entry * out[point][slot];
        });
        return action;
    }

    /** What the law is given, as {@code [element and point][slot]}. */
    static double[][] inputsAtPoints(Problem problem, Map<String, double[]> values) {
        double[][] in = new double[problem.elements() * problem.points()][Problem.slots(problem.inputs())];
        forEachEntry(problem, problem.inputs(), (field, point, slot, position, entry) -> {
            in[point][slot] += field.eval() == Eval.WEIGHT ? entry : entry * values.get(field.vector())[position];
        });
        return in;
    }

    /** An entry of the matrix B E, which joins a slot at a point to a position in a field's vector. */
    private interface Entries {
        void accept(Field field, int point, int slot, int position, double entry);
    }

    private static void forEachEntry(Problem problem, List<Field> fields, Entries entries) {
        int points = problem.points();
        int firstSlot = 0;
        for (Field field : fields) {
            double[][][] table = field.eval() == Eval.NONE || field.eval() == Eval.WEIGHT
                    ? null
                    : DenseBasis.tabulate(field.basis(), field.eval());
            for (int point = 0; point < problem.elements() * points; point++) {
                if (field.eval() == Eval.WEIGHT) {
                    entries.accept(field, point, firstSlot, -1, DenseBasis.weight(field.basis(), point % points));
                } else {
                    atPoint(field, table, point, points, firstSlot, entries);
                }
            }
            firstSlot += field.size();
        }
    }

    /** With no table, the nodes are the points. */
    private static void atPoint(
            Field field, double[][][] table, int point, int points, int firstSlot, Entries entries) {
        Layout layout = field.layout();
        int q = point % points;
        for (int own = 0; own < field.size(); own++) {
            int slot = firstSlot + own;
            double[] row = table == null ? new double[] {1} : table[own / layout.components()][q];
            for (int n = 0; n < row.length; n++) {
                double entry = row[n];
                layout.forEachTerm(
                        point / points,
                        table == null ? q : n,
                        own % layout.components(),
                        (position, factor) -> entries.accept(field, point, slot, position, factor * entry));
            }
        }
    }
}
