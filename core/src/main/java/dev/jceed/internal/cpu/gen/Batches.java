package dev.jceed.internal.cpu.gen;

import dev.jceed.internal.model.CellPoints;
import dev.jceed.internal.model.ElementMap;
import dev.jceed.internal.plan.Stage;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Divides an operator's elements into SIMD batches. At arbitrary points, or with very many points, a lane takes a
 * <i>piece</i> of a cell's points. An empty cell then costs nothing, and a crowded one pads no other.
 */
final class Batches {
    private static final int PIECE = 32;

    /** An element with no basis is cut if it has more points. */
    private static final int MOST_WHOLE = 256;

    /** Whether lanes take pieces, rather than whole elements. */
    final boolean inPieces;

    /** The most points that a lane can have. */
    final int points;

    final long count;

    private final int lanes;
    private final int pointsOfElement;
    private final long pieces;
    private final @Nullable CellPoints cells;

    /** By piece, where there are cells. */
    private final int[] cellOf;

    private final int[] firstOf;

    Batches(Stage stage, int lanes) {
        this.lanes = lanes;
        cells = stage.cells().orElse(null);
        pointsOfElement = stage.points();
        boolean separable = stage.ports().stream()
                .allMatch(port -> port.basis() == null
                        && !(port.map() instanceof ElementMap.Offsets offsets && offsets.orientation() != null));
        inPieces = cells != null || (separable && pointsOfElement > MOST_WHOLE);
        points = inPieces ? PIECE : pointsOfElement;
        cellOf = stage.cells().stream()
                .flatMapToInt(all -> IntStream.range(0, all.count())
                        .flatMap(cell -> IntStream.generate(() -> cell).limit(Math.ceilDiv(all.pointsIn(cell), PIECE))))
                .toArray();
        firstOf = new int[cellOf.length];
        for (int i = 1; i < cellOf.length; i++) {
            firstOf[i] = cellOf[i] == cellOf[i - 1] ? firstOf[i - 1] + PIECE : 0;
        }
        pieces = cells != null ? cellOf.length : stage.elements() * Math.ceilDiv(pointsOfElement, points);
        count = Math.ceilDiv(pieces, lanes);
    }

    /** Where one of some ranges of equal length starts. Cutting each into several keeps these starts. */
    long start(int range, int ranges) {
        return ranges == 1 ? count * range : count / ranges * range + count % ranges * range / ranges;
    }

    void select(long index, Batch batch) {
        batch.index = index;
        batch.used = (int) Math.min(lanes, pieces - index * lanes);
        batch.regular = !inPieces && batch.used == lanes;
        batch.points = inPieces ? 0 : points;
        for (int lane = 0; lane < lanes; lane++) {
            long piece = index * lanes + Math.min(lane, batch.used - 1);
            if (inPieces) {
                selectPiece(piece, batch, lane);
            } else {
                batch.elements[lane] = piece;
            }
        }
    }

    private void selectPiece(long piece, Batch batch, int lane) {
        int all = pointsOfElement;
        if (cells == null) {
            int each = Math.ceilDiv(all, points);
            batch.elements[lane] = piece / each;
            batch.firsts[lane] = (int) (piece % each) * points;
        } else {
            batch.elements[lane] = cellOf[(int) piece];
            batch.firsts[lane] = firstOf[(int) piece];
            all = cells.pointsIn(cellOf[(int) piece]);
        }
        batch.counts[lane] = Math.min(points, all - batch.firsts[lane]);
        batch.points = Math.max(batch.points, batch.counts[lane]);
    }
}
