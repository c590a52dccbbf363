package dev.jceed;

import dev.jceed.internal.model.BasisTables;
import dev.jceed.internal.model.Mode;
import dev.jceed.internal.model.NamedBasis;
import dev.jceed.internal.model.Projection;
import dev.jceed.internal.model.Simplex;
import dev.jceed.internal.model.Tabulation;
import java.util.Arrays;

/**
 * Evaluates an element's nodal values at its quadrature points. An immutable value that serves any backend and any
 * number of components.
 *
 * <p>A tensor-product basis lives on [-1, 1] in each direction, and its nodes and points run x fastest. Tables are
 * flat arrays, {@code [point][node]} or {@code [direction][point][node]}. They are copied, and a factory throws {@link
 * IllegalArgumentException} if one has the wrong size or an entry that is not finite.
 */
public final class Basis {
    final NamedBasis named;
    private final Tabulation tables;

    private Basis(NamedBasis named) {
        this.named = named;
        tables = named.tables();
    }

    /**
     * The Lagrange basis on a line, a quadrilateral or a hexahedron. Its nodes are the Gauss-Lobatto points, whatever
     * the quadrature; degree 0 has one node, in the middle.
     *
     * @throws IllegalArgumentException unless the dimension is 1 to 3, the degree 0 to 127, and the rule 1D
     */
    public static Basis lagrange(int dimension, int degree, Quadrature quadrature) {
        return new Basis(BasisTables.lagrange(dimension, degree, quadrature.rule));
    }

    /**
     * The Lagrange basis on the triangle of {@link Quadrature#triangleOfDegree}. Its nodes are equally spaced, and run x fastest
     * and then y; degree 0 has one node, at the centroid.
     *
     * @throws IllegalArgumentException unless the degree is 0 to 8 and the rule 2D
     */
    public static Basis triangle(int degree, Quadrature quadrature) {
        return new Basis(BasisTables.simplex("Lagrange triangle", 2, degree, quadrature.rule));
    }

    /** As {@link #triangle}, on the tetrahedron of {@link Quadrature#tetrahedronOfDegree}. */
    public static Basis tetrahedron(int degree, Quadrature quadrature) {
        return new Basis(BasisTables.simplex("Lagrange tetrahedron", 3, degree, quadrature.rule));
    }

    /** The tensor product of a 1D basis, given by its values and its derivatives at the points of a 1D rule. */
    public static Basis tensor(int dimension, Quadrature quadrature, double[] interp, double[] grad) {
        return new Basis(new NamedBasis("tensor basis", BasisTables.tensor(dimension, quadrature.rule, interp, grad)));
    }

    /** A scalar basis on any element, given by its values and its gradient at the points of a rule. */
    public static Basis h1(Quadrature quadrature, double[] interp, double[] grad) {
        Tabulation tables = BasisTables.dense(quadrature.rule, 1, interp, Mode.GRAD, quadrature.dimension(), grad);
        return new Basis(new NamedBasis("H1 basis", tables));
    }

    /**
     * A basis of vectors, given by their components in each direction and their divergence. The Piola map is the
     * physics' job.
     */
    public static Basis hdiv(Quadrature quadrature, double[] interp, double[] div) {
        Tabulation tables = BasisTables.dense(quadrature.rule, quadrature.dimension(), interp, Mode.DIV, 1, div);
        return new Basis(new NamedBasis("H(div) basis", tables));
    }

    /** As {@link #hdiv}, with the curl, which has three directions in 3D and is otherwise a scalar. */
    public static Basis hcurl(Quadrature quadrature, double[] interp, double[] curl) {
        int dimension = quadrature.dimension();
        Tabulation tables =
                BasisTables.dense(quadrature.rule, dimension, interp, Mode.CURL, dimension == 3 ? 3 : 1, curl);
        return new Basis(new NamedBasis("H(curl) basis", tables));
    }

    /**
     * The basis whose nodes are those of {@code from} and whose points are the nodes of {@code to}. Its {@code INTERP}
     * gives the nodal values with which {@code to} best fits the function at their common quadrature points, and its
     * {@code GRAD}, where {@code from} has one, fits each derivative likewise. It is a tensor product if both are.
     *
     * @throws IllegalArgumentException if the bases differ in their points or in the parts of their values, or
     *     the points do not determine the functions of {@code to}
     */
    public static Basis projection(Basis from, Basis to) {
        return new Basis(Projection.between(from.named, to.named));
    }

    /** The dimension of the reference element. */
    public int dimension() {
        return tables.dimension();
    }

    /** Whether it is one 1D basis in each direction, which is faster, and which operators at points need. */
    public boolean isTensor() {
        return named.isTensor();
    }

    /** The nodes of one element. */
    public int nodeCount() {
        return tables.nodes();
    }

    /** The quadrature points of one element. */
    public int pointCount() {
        return tables.points();
    }

    /** The slots that a field has for each component, such as 3 for {@code GRAD} in 3D; 0 if the basis has no such field. */
    public int size(Eval eval) {
        return tables.parts(eval.mode());
    }

    /**
     * A copy of the table for the whole element: {@code [slot][point][node]}, or {@code [point]} for {@code WEIGHT}.
     *
     * @throws IllegalArgumentException if the basis has no such field, or the table is too large for an array
     */
    public double[] table(Eval eval) {
        if (size(eval) == 0) {
            throw new IllegalArgumentException("the " + this + " has no " + eval);
        }
        if (eval == Eval.WEIGHT) {
            return tables.weights();
        }
        named.checkTableSize(eval.mode());
        return tables.table(eval.mode()).toArray();
    }

    /**
     * The rule; for a tensor product, that of each direction.
     *
     * @throws IllegalStateException for a projection to nodes whose places are unknown
     */
    public Quadrature quadrature() {
        if (tables.rule().size() == 0) {
            throw new IllegalStateException("the points of the " + this + " are no quadrature rule");
        }
        return new Quadrature(tables.rule());
    }

    /**
     * The polynomial degree; for a tensor product, in each direction.
     *
     * @throws IllegalStateException unless this is a ready-made Lagrange basis
     */
    public int degree() {
        if (!named.isLagrange()) {
            throw new IllegalStateException(
                    "the " + this + " is known only by its tables, so it has no degree and no nodes");
        }
        return named.degree();
    }

    /**
     * The reference coordinates of the nodes, as {@code [direction][node]}.
     *
     * @throws IllegalStateException unless this is a ready-made Lagrange basis
     */
    public double[] nodes() {
        if (!isTensor()) {
            return Arrays.stream(Simplex.nodes(dimension(), degree()))
                    .flatMapToDouble(Arrays::stream)
                    .toArray();
        }
        double[] known = nodes1d();
        double[] nodes = new double[dimension() * nodeCount()];
        for (int d = 0, stride = 1; d < dimension(); d++, stride *= known.length) {
            for (int node = 0; node < nodeCount(); node++) {
                nodes[d * nodeCount() + node] = known[node / stride % known.length];
            }
        }
        return nodes;
    }

    /**
     * The nodes' reference coordinates along one direction, in ascending order.
     *
     * @throws IllegalStateException unless this is a basis from {@link #lagrange}
     */
    public double[] nodes1d() {
        if (!isTensor()) {
            throw new IllegalStateException("the " + this + " is no tensor product; use nodes()");
        }
        return BasisTables.lagrangeNodes(degree()).points();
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
        return named.toString();
    }
}
