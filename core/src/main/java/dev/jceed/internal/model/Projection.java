package dev.jceed.internal.model;

import java.util.EnumMap;
import java.util.Map;

/** The basis that takes one basis's nodes to another's, by a least-squares fit at the points that they share. */
public final class Projection {
    private Projection() {}

    /** Throws if the bases differ in their points, or those do not determine the functions of {@code to}. */
    public static NamedBasis between(NamedBasis from, NamedBasis to) {
        if (!from.mayHaveThePointsOf(to)
                || from.tables().parts(Mode.INTERP) != to.tables().parts(Mode.INTERP)) {
            throw new IllegalArgumentException("cannot project from the " + from + " to the " + to
                    + ": they must have the same points, and both be scalar or both have the same directions");
        }
        if (from.tables() instanceof TensorBasis source
                && to.tables() instanceof TensorBasis target
                && source.dimension() == target.dimension()) {
            Rule rule = to.isLagrange() ? BasisTables.lagrangeNodes(to.degree()) : Rule.NONE;
            Matrix interp = fit(to, target.interp(), source.interp());
            Matrix grad = fit(to, target.interp(), source.grad());
            return new NamedBasis(
                    "projection", new TensorBasis(source.dimension(), rule, interp, grad, source.series()));
        }
        from.checkTableSize(Mode.GRAD);
        to.checkTableSize(Mode.INTERP);
        Tabulation source = from.tables();
        Matrix values = to.tables().table(Mode.INTERP);
        Map<Mode, Matrix> tables = new EnumMap<>(Map.of(Mode.INTERP, fit(to, values, source.table(Mode.INTERP))));
        if (source.parts(Mode.GRAD) > 0) {
            tables.put(Mode.GRAD, fitEachPart(values, source.table(Mode.GRAD)));
        }
        return new NamedBasis("projection", new DenseBasis(source.dimension(), values.columns(), Rule.NONE, tables));
    }

    private static Matrix fit(NamedBasis to, Matrix values, Matrix functions) {
        return LeastSquares.solve(values, functions)
                .orElseThrow(() -> new IllegalArgumentException("cannot project to the " + to
                        + ": its points do not determine its functions; use more points"));
    }

    private static Matrix fitEachPart(Matrix values, Matrix parts) {
        int points = values.rows();
        int nodes = parts.columns();
        int count = parts.rows() / points;
        Matrix beside = new Matrix(
                points, count * nodes, (row, column) -> parts.at(column / nodes * points + row, column % nodes));
        Matrix fit = LeastSquares.solve(values, beside).orElseThrow();
        return new Matrix(
                count * fit.rows(),
                nodes,
                (row, column) -> fit.at(row % fit.rows(), row / fit.rows() * nodes + column));
    }
}
