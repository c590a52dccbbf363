package dev.jceed.internal.model;

import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/** The basis that takes one basis's nodes to another's, by a least-squares fit at the points that they share. */
public final class Projection {
    private Projection() {}

    /**
     * Empty if the points do not determine the target's functions.
     *
     * @param targetNodes the target's 1D nodes as a rule, or {@link Rule#NONE}
     */
    public static Optional<Tabulation> between(Tabulation from, Tabulation to, Rule targetNodes) {
        if (from instanceof TensorBasis source
                && to instanceof TensorBasis target
                && from.dimension() == to.dimension()) {
            return LeastSquares.solve(target.interp(), source.interp()).map(interp -> {
                Matrix grad = LeastSquares.solve(target.interp(), source.grad()).orElseThrow();
                return new TensorBasis(from.dimension(), targetNodes, interp, grad, source.series());
            });
        }
        Matrix values = to.table(Mode.INTERP);
        return LeastSquares.solve(values, from.table(Mode.INTERP)).map(interp -> {
            Map<Mode, Matrix> tables = new EnumMap<>(Map.of(Mode.INTERP, interp));
            if (from.parts(Mode.GRAD) > 0) {
                tables.put(Mode.GRAD, fitEachPart(values, from.table(Mode.GRAD)));
            }
            return new DenseBasis(from.dimension(), to.nodes(), Rule.NONE, tables);
        });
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
