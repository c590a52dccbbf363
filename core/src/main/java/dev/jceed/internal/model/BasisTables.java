package dev.jceed.internal.model;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;

/** Checks what each kind of basis is made from, and tabulates it. */
public final class BasisTables {
    private static final int MAX_SIMPLEX_DEGREE = 8;

    private BasisTables() {}

    public static NamedBasis lagrange(int dimension, int degree, NamedRule quadrature) {
        Checks.range("the degree of a basis", degree, 0, NamedRule.MAX_POINTS - 1);
        checkTensor(dimension, quadrature);
        Rule rule = quadrature.rule();
        double[] nodes = lagrangeNodes(degree).rule().points();
        Matrix values = Lagrange.values(nodes, rule.points());
        Matrix derivatives = Lagrange.derivatives(nodes, rule.points());
        Matrix series =
                ChebyshevSeries.through(nodes, Lagrange.values(nodes, nodes)).orElseThrow();
        Tabulation tables = new TensorBasis(dimension, rule, values, derivatives, series);
        return new NamedBasis("Lagrange basis", tables, quadrature, degree);
    }

    /** The nodes of a tensor-product Lagrange basis in one direction, as the points of a rule. */
    public static NamedRule lagrangeNodes(int degree) {
        return degree == 0 ? NamedRule.gauss(1) : NamedRule.gaussLobatto(degree + 1);
    }

    public static TensorBasis tensor(int dimension, NamedRule quadrature, double[] interp, double[] grad) {
        checkTensor(dimension, quadrature);
        int points = quadrature.rule().size();
        int nodes = nodes(interp, 1, points);
        Checks.range("the number of nodes in a direction", nodes, 1, NamedRule.MAX_POINTS);
        Matrix values = matrix("interp", interp, 1, points, nodes);
        Matrix series = points < nodes
                ? null
                : ChebyshevSeries.through(quadrature.rule().points(), values).orElse(null);
        return new TensorBasis(dimension, quadrature.rule(), values, matrix("grad", grad, 1, points, nodes), series);
    }

    private static void checkTensor(int dimension, NamedRule quadrature) {
        Checks.range("the dimension of a basis", dimension, 1, 3);
        if (quadrature.dimension() != 1) {
            throw new IllegalArgumentException("a tensor-product basis needs a 1D rule, but got " + quadrature + " in "
                    + quadrature.dimension() + "D");
        }
        Checks.range("the number of points in a direction", quadrature.rule().size(), 1, NamedRule.MAX_POINTS);
    }

    public static NamedBasis simplex(String kind, int dimension, int degree, NamedRule quadrature) {
        Checks.range("the degree of a " + kind, degree, 0, MAX_SIMPLEX_DEGREE);
        if (quadrature.dimension() != dimension) {
            throw new IllegalArgumentException("a basis in " + dimension + "D needs a rule in " + dimension
                    + "D, but got " + quadrature + " in " + quadrature.dimension() + "D");
        }
        int count = quadrature.rule().size();
        double[] points = quadrature.rule().points();
        double[][] coordinates = new double[dimension][];
        Arrays.setAll(coordinates, d -> Arrays.copyOfRange(points, d * count, (d + 1) * count));
        Map<Mode, Matrix> tables = Map.of(
                Mode.INTERP, Simplex.values(dimension, degree, coordinates),
                Mode.GRAD, Simplex.gradients(dimension, degree, coordinates));
        return new NamedBasis(kind, new DenseBasis(dimension, count, quadrature.rule(), tables), quadrature, degree);
    }

    /** A basis whose values have {@code valueParts} parts, with one kind of derivative. */
    public static DenseBasis dense(
            NamedRule quadrature, int valueParts, double[] interp, Mode kind, int parts, double[] derivative) {
        int points = quadrature.rule().size();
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
