package dev.jceed;

import dev.jceed.internal.model.Lagrange;
import dev.jceed.internal.model.Rule;
import dev.jceed.internal.model.TensorBasis;

/**
 * Evaluates an element's nodal values at its quadrature points. An immutable value that serves any backend and any
 * number of components.
 *
 * <p>The reference element is [-1, 1] in each direction. Nodes and points run x fastest.
 */
public final class Basis {
    private final Quadrature quadrature;
    private final double[] nodes;
    private final TensorBasis tables;

    private Basis(int dimension, double[] nodes, Quadrature quadrature) {
        this.quadrature = quadrature;
        this.nodes = nodes;
        double[] points = quadrature.points();
        tables = new TensorBasis(
                dimension, quadrature.rule(), Lagrange.values(nodes, points), Lagrange.derivatives(nodes, points));
    }

    /**
     * The Lagrange basis on a line, a quadrilateral or a hexahedron. Its nodes are the Gauss-Lobatto points, whatever
     * the quadrature; degree 0 has one node, in the middle.
     *
     * @throws IllegalArgumentException unless the dimension is 1 to 3 and the degree 0 to 127
     */
    public static Basis lagrange(int dimension, int degree, Quadrature quadrature) {
        Checks.range("the dimension of a basis", dimension, 1, 3);
        Checks.range("the degree of a basis", degree, 0, Quadrature.MAX_POINTS - 1);
        Rule nodes = degree == 0 ? Rule.gauss(1) : Rule.gaussLobatto(degree + 1);
        return new Basis(dimension, nodes.points(), quadrature);
    }

    /** The dimension of the reference element. */
    public int dimension() {
        return tables.dimension();
    }

    /** The polynomial degree in each direction. */
    public int degree() {
        return nodes.length - 1;
    }

    /** The nodes of one element. */
    public int nodeCount() {
        return tables.nodes();
    }

    /** The quadrature points of one element. */
    public int pointCount() {
        return tables.points();
    }

    /** The rule in each direction. */
    public Quadrature quadrature() {
        return quadrature;
    }

    /** A copy of the nodes' reference coordinates along one direction, in ascending order. */
    public double[] nodes1d() {
        return nodes.clone();
    }

    TensorBasis tables() {
        return tables;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Basis that && tables.equals(that.tables);
    }

    @Override
    public int hashCode() {
        return tables.hashCode();
    }

    @Override
    public String toString() {
        return dimension() + "D Lagrange basis of degree " + degree() + " on " + quadrature + " a direction";
    }
}
