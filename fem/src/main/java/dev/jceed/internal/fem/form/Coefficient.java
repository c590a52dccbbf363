package dev.jceed.internal.fem.form;

import dev.jceed.CeedVector;
import dev.jceed.QFunction;
import dev.jceed.Quadrature;
import dev.jceed.Restriction;
import dev.jceed.VectorView;
import dev.jceed.internal.fem.mesh.MeshData;
import dev.jceed.internal.fem.space.Numbering;
import dev.jceed.internal.fem.space.Patch;
import dev.jceed.internal.fem.space.Sampler;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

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

    /** A function on some cells. A uniform one ignores its point. */
    public record Piece(IntPredicate cells, Function function, boolean uniform) {}

    /** Throws on all ranks if any cell has no value. Call it first, before other work on the patch could fail on one rank. */
    void checkCovers(MeshData mesh, Patch patch) {
        Optional<String> bare = IntStream.range(0, patch.size())
                .map(patch::cell)
                .filter(cell -> pieces.stream().noneMatch(piece -> piece.cells.test(cell)))
                .mapToObj(cell -> "cell " + mesh.cellNumber(cell))
                .findFirst();
        mesh.ranks().firstText(bare).ifPresent(cell -> {
            throw new IllegalArgumentException("the coefficient '" + name + "' has no value in " + cell
                    + ", which is in none of its groups. Give it one for the whole mesh first");
        });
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

    /** Whether one value serves all points of each element. */
    boolean isUniformOn(Patch patch) {
        return IntStream.range(0, patch.size()).allMatch(element -> pieceIn(patch.cell(element)).uniform);
    }

    Restriction layout(Patch patch, int points) {
        boolean uniform = isUniformOn(patch);
        long each = uniform ? 1 : points;
        return Restriction.strided(
                patch.size(), points, 1, patch.size() * each, new Restriction.Strides(uniform ? 0 : 1, 1, each));
    }

    /** Fills a vector of the {@link #layout}. */
    void sample(Numbering geometry, Patch patch, Quadrature rule, CeedVector vector) {
        geometry.mesh().ranks().checking(() -> fill(geometry, patch, rule, vector));
    }

    private CeedVector fill(Numbering geometry, Patch patch, Quadrature rule, CeedVector vector) {
        Sampler places = Sampler.ofPositions(geometry, patch, rule);
        int each = (int) (vector.length() / Math.max(patch.size(), 1));
        double[] anywhere = new double[3];
        try (VectorView values = vector.write()) {
            for (int element = 0; element < patch.size(); element++) {
                Piece piece = pieceIn(patch.cell(element));
                double[] points = piece.uniform ? anywhere : places.values(element);
                for (int point = 0; point < each; point++) {
                    values.set((long) element * each + point, piece.function.at(points, piece.uniform ? 0 : point));
                }
            }
        }
        return vector;
    }

    private Piece pieceIn(int cell) {
        int last = pieces.size() - 1;
        while (!pieces.get(last).cells.test(cell)) {
            last--;
        }
        return pieces.get(last);
    }
}
