package dev.jceed;

import dev.jceed.internal.model.ChebyshevSeries;
import dev.jceed.internal.model.DenseBasis;
import dev.jceed.internal.model.Lagrange;
import dev.jceed.internal.model.Matrix;
import dev.jceed.internal.model.Mode;
import dev.jceed.internal.model.Simplex;
import dev.jceed.internal.model.TensorBasis;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;

/** Checks what each kind of {@link Basis} is made from, and tabulates it. */
final class BasisTables {
    private BasisTables() {}

    static TensorBasis lagrange(int dimension, double[] nodes, Quadrature quadrature) {
        checkTensor(dimension, quadrature);
        double[] points = quadrature.points();
        Matrix series =
                ChebyshevSeries.through(nodes, Lagrange.values(nodes, nodes)).orElseThrow();
        return new TensorBasis(
                dimension,
                quadrature.rule(),
                Lagrange.values(nodes, points),
                Lagrange.derivatives(nodes, points),
                series);
    }

    static TensorBasis tensor(int dimension, Quadrature quadrature, double[] interp, double[] grad) {
        checkTensor(dimension, quadrature);
        int points = quadrature.pointCount();
        int nodes = nodes(interp, 1, points);
        Checks.range("the number of nodes in a direction", nodes, 1, Quadrature.MAX_POINTS);
        Matrix values = matrix("interp", interp, 1, points, nodes);
        Matrix series = points < nodes
                ? null
                : ChebyshevSeries.through(quadrature.points(), values).orElse(null);
        return new TensorBasis(dimension, quadrature.rule(), values, matrix("grad", grad, 1, points, nodes), series);
    }

    private static void checkTensor(int dimension, Quadrature quadrature) {
        Checks.range("the dimension of a basis", dimension, 1, 3);
        if (quadrature.dimension() != 1) {
            throw new IllegalArgumentException("a tensor-product basis needs a 1D rule, but got " + quadrature + " in "
                    + quadrature.dimension() + "D");
        }
        Checks.range("the number of points in a direction", quadrature.pointCount(), 1, Quadrature.MAX_POINTS);
    }

    static DenseBasis simplex(int dimension, int degree, Quadrature quadrature) {
        if (quadrature.dimension() != dimension) {
            throw new IllegalArgumentException("a basis in " + dimension + "D needs a rule in " + dimension
                    + "D, but got " + quadrature + " in " + quadrature.dimension() + "D");
        }
        int count = quadrature.pointCount();
        double[] points = quadrature.points();
        double[][] coordinates = new double[dimension][];
        Arrays.setAll(coordinates, d -> Arrays.copyOfRange(points, d * count, (d + 1) * count));
        Map<Mode, Matrix> tables = Map.of(
                Mode.INTERP, Simplex.values(dimension, degree, coordinates),
                Mode.GRAD, Simplex.gradients(dimension, degree, coordinates));
        return new DenseBasis(dimension, count, quadrature.rule(), tables);
    }

    /** A basis whose values have {@code valueParts} parts, with one kind of derivative. */
    static DenseBasis dense(
            Quadrature quadrature, int valueParts, double[] interp, Mode kind, int parts, double[] derivative) {
        int points = quadrature.pointCount();
        int nodes = nodes(interp, valueParts, points);
        String name = kind.name().toLowerCase(Locale.ROOT);
        Map<Mode, Matrix> tables = Map.of(
                Mode.INTERP,
                matrix("interp", interp, valueParts, points, nodes),
                kind,
                matrix(name, derivative, parts, points, nodes));
        return new DenseBasis(quadrature.dimension(), points, quadrature.rule(), tables);
    }

    private static int nodes(double[] interp, int parts, int points) {
        long rows = (long) parts * points;
        if (interp.length == 0 || interp.length % rows != 0) {
            throw new IllegalArgumentException(
                    "the table interp has " + interp.length + " entries, which is no whole number of nodes for "
                            + (parts > 1 ? parts + " directions at " : "") + points + " points");
        }
        return (int) (interp.length / rows);
    }

    private static Matrix matrix(String name, double[] table, int parts, int points, int nodes) {
        long size = (long) parts * points * nodes;
        if (table.length != size) {
            throw new IllegalArgumentException("the table " + name + " needs " + (parts > 1 ? parts + " x " : "")
                    + points + " x " + nodes + " = " + size + " entries, but has " + table.length);
        }
        Matrix matrix = new Matrix(parts * points, nodes, (row, column) -> table[row * nodes + column]);
        Checks.finite("the table " + name, matrix.toArray());
        return matrix;
    }
}
