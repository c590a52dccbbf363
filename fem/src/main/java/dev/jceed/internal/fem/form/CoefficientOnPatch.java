package dev.jceed.internal.fem.form;

import dev.jceed.CeedVector;
import dev.jceed.Quadrature;
import dev.jceed.Restriction;
import dev.jceed.VectorView;
import dev.jceed.internal.fem.form.Coefficient.Piece;
import dev.jceed.internal.fem.mesh.MeshData;
import dev.jceed.internal.fem.space.Numbering;
import dev.jceed.internal.fem.space.Patch;
import dev.jceed.internal.fem.space.Sampler;
import dev.jceed.internal.loop.Loops;
import dev.jceed.internal.loop.Workers;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Which piece of a {@link Coefficient} holds in each element of a patch. Its vector has one value if a constant holds
 * everywhere, one for each element if only constants do, and otherwise one for each point.
 */
final class CoefficientOnPatch {
    private static final int NONE = -1;

    private final List<Piece> pieces;
    private final Patch patch;

    /** By element; empty if the last piece holds in every cell. */
    private final int[] pieceOf;

    /** Whether each piece holds in some element. */
    private final boolean[] used;

    /** Throws on all ranks if any cell has no value. Call it first, before other work on the patch could fail on one rank. */
    CoefficientOnPatch(Coefficient coefficient, MeshData mesh, Patch patch) {
        pieces = coefficient.pieces();
        this.patch = patch;
        used = new boolean[pieces.size()];
        boolean everywhere = pieces.getLast().cells().isEmpty();
        used[used.length - 1] = everywhere && patch.size() > 0;
        pieceOf = new int[everywhere ? 0 : patch.size()];
        Workers.COMMON.share(pieceOf.length, 16L * pieceOf.length, (from, to) -> findPieces((int) from, (int) to));
        Optional<String> bare = Optional.empty();
        for (int element = 0; element < pieceOf.length && bare.isEmpty(); element++) {
            if (pieceOf[element] == NONE) {
                bare = Optional.of("cell " + mesh.cellNumber(patch.cell(element)));
            } else {
                used[pieceOf[element]] = true;
            }
        }
        mesh.ranks().firstText(bare).ifPresent(cell -> {
            throw new IllegalArgumentException("the coefficient '" + coefficient.name() + "' has no value in " + cell
                    + ", which is in none of its groups. Give it one for the whole mesh first");
        });
    }

    private void findPieces(int from, int to) {
        for (int element = from; element < to; element++) {
            int last = pieces.size() - 1;
            while (last != NONE && !pieces.get(last).covers(patch.cell(element))) {
                last--;
            }
            pieceOf[element] = last;
        }
    }

    /** Whether one value serves all points of each element. */
    boolean isUniform() {
        return IntStream.range(0, used.length)
                .allMatch(piece -> !used[piece] || pieces.get(piece).uniform());
    }

    private boolean isConstant() {
        return isUniform()
                && IntStream.range(0, used.length).filter(piece -> used[piece]).count() == 1;
    }

    Restriction layout(int points) {
        long each = isConstant() ? 0 : isUniform() ? 1 : points;
        Restriction.Strides strides = new Restriction.Strides(isUniform() ? 0 : 1, 1, each);
        return Restriction.strided(patch.size(), points, 1, isConstant() ? 1 : patch.size() * each, strides);
    }

    /** Fills a vector of the {@link #layout}. */
    void sample(Numbering geometry, Quadrature rule, CeedVector vector) {
        geometry.mesh().ranks().checking(() -> fill(geometry, rule, vector));
    }

    private CeedVector fill(Numbering geometry, Quadrature rule, CeedVector vector) {
        double[] constants = new double[used.length];
        Arrays.setAll(
                constants,
                piece -> used[piece] && pieces.get(piece).uniform()
                        ? pieces.get(piece).function().at(new double[3], 0)
                        : 0);
        if (isConstant()) {
            vector.fill(constants[pieceIn(0)]);
        } else if (isUniform()) {
            double[] values = new double[patch.size()];
            Loops.host().forEach(values.length, element -> values[element] = constants[pieceOf[element]]);
            vector.copyFrom(values);
        } else {
            fillPoints(Sampler.ofPositions(geometry, patch, rule), constants, vector);
        }
        return vector;
    }

    /** The user's functions run on the calling thread. */
    private void fillPoints(Sampler places, double[] constants, CeedVector vector) {
        int each = places.pointCount();
        try (VectorView values = vector.write()) {
            for (int element = 0; element < patch.size(); element++) {
                int index = pieceIn(element);
                Piece piece = pieces.get(index);
                long first = (long) element * each;
                if (piece.uniform()) {
                    for (int point = 0; point < each; point++) {
                        values.set(first + point, constants[index]);
                    }
                } else {
                    double[] points = places.values(element);
                    for (int point = 0; point < each; point++) {
                        values.set(first + point, piece.function().at(points, point));
                    }
                }
            }
        }
    }

    private int pieceIn(int element) {
        return pieceOf.length == 0 ? pieces.size() - 1 : pieceOf[element];
    }
}
