package dev.jceed.internal.model;

import java.util.Locale;
import java.util.Map;

/** Checks what each kind of basis is made from, and tabulates it. */
public final class BasisTables {
    private static final int MAX_SIMPLEX_DEGREE = 8;

    private BasisTables() {}

    public static NamedBasis lagrange(int dimension, int degree, Rule quadrature) {
        Checks.range("the degree of a basis", degree, 0, Rule.MAX_POINTS - 1);
        checkTensor(dimension, quadrature);
        double[] nodes = lagrangeNodes(degree).points();
        Matrix values = Lagrange.values(nodes, quadrature.points());
        Matrix derivatives = Lagrange.derivatives(nodes, quadrature.points());
        Matrix series =
                ChebyshevSeries.through(nodes, Lagrange.values(nodes, nodes)).orElseThrow();
        Tabulation tables = new TensorBasis(dimension, quadrature, values, derivatives, series);
        return new NamedBasis("Lagrange basis", tables, degree);
    }

    /** The nodes of a tensor-product Lagrange basis in one direction, as the points of a rule. */
    public static Rule lagrangeNodes(int degree) {
        return degree == 0 ? Rule.gauss(1) : Rule.gaussLobatto(degree + 1);
    }

    public static TensorBasis tensor(int dimension, Rule quadrature, double[] interp, double[] grad) {
        checkTensor(dimension, quadrature);
        int points = quadrature.size();
        int nodes = nodes(interp, 1, points);
        Checks.range("the number of nodes in a direction", nodes, 1, Rule.MAX_POINTS);
        Matrix values = matrix("interp", interp, 1, points, nodes);
        Matrix series = points < nodes
                ? null
                : ChebyshevSeries.through(quadrature.points(), values).orElse(null);
        return new TensorBasis(dimension, quadrature, values, matrix("grad", grad, 1, points, nodes), series);
    }

    private static void checkTensor(int dimension, Rule quadrature) {
        Checks.range("the dimension of a basis", dimension, 1, 3);
        if (quadrature.dimension() != 1) {
            throw new IllegalArgumentException("a tensor-product basis needs a 1D rule, but got " + quadrature + " in "
                    + quadrature.dimension() + "D");
        }
        Checks.range("the number of points in a direction", quadrature.size(), 1, Rule.MAX_POINTS);
    }

    public static NamedBasis simplex(String kind, int dimension, int degree, Rule quadrature) {
        Checks.range("the degree of a " + kind, degree, 0, MAX_SIMPLEX_DEGREE);
        if (quadrature.dimension() != dimension) {
            throw new IllegalArgumentException("a basis in " + dimension + "D needs a rule in " + dimension
                    + "D, but got " + quadrature + " in " + quadrature.dimension() + "D");
        }
        double[][] coordinates = quadrature.coordinates();
        Map<Mode, Matrix> tables = Map.of(
                Mode.INTERP, Simplex.values(dimension, degree, coordinates),
                Mode.GRAD, Simplex.gradients(dimension, degree, coordinates));
        return new NamedBasis(kind, new DenseBasis(dimension, quadrature.size(), quadrature, tables), degree);
    }

    /** A basis whose values have {@code valueParts} parts, with one kind of derivative. */
    public static DenseBasis dense(
            Rule quadrature, int valueParts, double[] interp, Mode kind, int parts, double[] derivative) {
        int points = quadrature.size();
        int nodes = nodes(interp, valueParts, points);
        String name = kind.name().toLowerCase(Locale.ROOT);
        Map<Mode, Matrix> tables = Map.of(
                Mode.INTERP,
                matrix("interp", interp, valueParts, points, nodes),
                kind,
                matrix(name, derivative, parts, points, nodes));
        return new DenseBasis(quadrature.dimension(), points, quadrature, tables);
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
