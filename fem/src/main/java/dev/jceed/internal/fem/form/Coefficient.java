package dev.jceed.internal.fem.form;

import dev.jceed.QFunction;
import dev.jceed.internal.fem.mesh.EntitySet;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/**
 * A scalar coefficient that the host evaluates at the quadrature points.
 *
 * @param pieces its definitions; in each cell, the last one that covers the cell applies
 */
public record Coefficient(String name, List<Piece> pieces) {
    /** Evaluates at one of the points, which are given as {@code [point][direction]}. */
    public interface Function extends Serializable {
        double at(double[] points, int point);
    }

    /** A function on some cells, or on all if none are given. A uniform one ignores its point. */
    public record Piece(Optional<EntitySet> cells, Function function, boolean uniform) {
        boolean covers(int cell) {
            return cells.isEmpty() || cells.get().contains(cell, 0);
        }
    }

    /** Returns physics that reads this coefficient, and whose operator throws once a sampled function has changed. */
    @SuppressWarnings("serial") // the lambda is serializable only so that core can find its code
    QFunction readBy(QFunction physics) {
        QFunction reader = physics;
        for (Piece piece : pieces) {
            if (!piece.uniform) {
                reader = reader.dependingOn(
                        "the coefficient '" + name + "'", 3, (point, value) -> value[0] = piece.function.at(point, 0));
            }
        }
        return reader;
    }
}
