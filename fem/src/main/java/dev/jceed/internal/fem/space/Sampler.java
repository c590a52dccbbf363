package dev.jceed.internal.fem.space;

import dev.jceed.Basis;
import dev.jceed.Eval;
import dev.jceed.Quadrature;
import java.util.Arrays;

/**
 * Evaluates nodal values on the host at the points of a rule, an element of a patch at a time. It serves one thread, and
 * each result is overwritten by the next of its kind.
 */
public final class Sampler {
    private final int[] nodes;
    private final double[] field;
    private final int components;
    private final int dimension;
    private final int nodeCount;
    private final int pointCount;

    /** A tensor basis is a small table in each direction, and any other is one table for them all. */
    private final int passes;

    private final int rows;
    private final int columns;
    private final double[] interp;
    private final double[] grad;
    private final double[][] scratch;
    private final double[] values;
    private final double[][] gradients;

    /** The field is {@code [node][component]}, and is not copied. */
    public Sampler(Numbering numbering, Patch patch, Quadrature rule, double[] field) {
        Element element = numbering.element(patch.shape());
        boolean tensor = patch.shape().isTensor();
        Basis basis = tensor ? Basis.lagrange(1, element.degree(), rule) : element.basis(rule);
        this.field = field;
        nodes = patch.nodes(numbering);
        components = numbering.componentsOf(field);
        dimension = patch.shape().dimension();
        nodeCount = element.nodeCount();
        passes = tensor ? dimension : 1;
        rows = basis.pointCount();
        columns = basis.nodeCount();
        pointCount = (int) Math.pow(rows, passes);
        interp = basis.table(Eval.INTERP);
        grad = basis.table(Eval.GRAD);
        scratch = new double[2][(int) Math.pow(Math.max(rows, columns), passes) * components];
        values = new double[pointCount * components];
        gradients = new double[dimension][pointCount * components];
    }

    /** Samples the mesh's coordinates, so that its gradients are the Jacobian of the map from the reference cell. */
    public static Sampler ofPositions(Numbering any, Patch patch, Quadrature rule) {
        return new Sampler(any.geometry(), patch, rule, any.mesh().coordinates());
    }

    public int pointCount() {
        return pointCount;
    }

    /** As {@code [point][component]}. */
    public double[] values(int element) {
        evaluate(element, -1, values);
        return values;
    }

    /** The derivatives by the reference coordinates, as {@code [direction][point * components + component]}. */
    public double[][] gradients(int element) {
        for (int d = 0; d < dimension; d++) {
            evaluate(element, d, gradients[d]);
        }
        return gradients;
    }

    private void evaluate(int element, int derivative, double[] result) {
        double[] from = scratch[0];
        for (int node = 0; node < nodeCount; node++) {
            System.arraycopy(
                    field, nodes[element * nodeCount + node] * components, from, node * components, components);
        }
        int inner = components;
        int outer = nodeCount;
        for (int pass = 0; pass < passes; pass++) {
            double[] to = pass == passes - 1 ? result : scratch[(pass + 1) % 2];
            boolean slope = derivative >= 0 && (passes == 1 || derivative == pass);
            outer /= columns;
            contract(slope ? grad : interp, slope && passes == 1 ? derivative * rows : 0, from, to, outer, inner);
            inner *= rows;
            from = to;
        }
    }

    /** Takes {@code [outer][column][inner]} to {@code [outer][row][inner]}. */
    private void contract(double[] table, int firstRow, double[] from, double[] to, int outer, int inner) {
        Arrays.fill(to, 0, outer * rows * inner, 0);
        for (int o = 0; o < outer; o++) {
            for (int row = 0; row < rows; row++) {
                int target = (o * rows + row) * inner;
                for (int column = 0; column < columns; column++) {
                    double entry = table[(firstRow + row) * columns + column];
                    int source = (o * columns + column) * inner;
                    for (int i = 0; i < inner; i++) {
                        to[target + i] += entry * from[source + i];
                    }
                }
            }
        }
    }
}
