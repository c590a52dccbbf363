package dev.jceed.internal.gpu.source;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * The steps of a fused kernel, in order. All fields take each step together, so the barriers are few however many
 * fields and components there are. Only where components take turns do the steps repeat. A column is a line along the
 * last direction.
 */
enum Phase {
    DECLARE("Each thread's columns, and the loads that need no tile."),
    GATHER("Gather lines along y and interpolate them."),
    SWEEP("Interpolate along x."),
    COLUMN("Finish each column in registers."),
    DERIVE("Differentiate across the columns."),
    COLLECT("Move the derivatives to registers, since the next component needs the tiles."),
    PHYSICS("The physics, at each point of the column."),
    DEPOSIT("Move the component's derivatives to the tiles."),
    DERIVE_BACK("Transpose of the derivatives across the columns."),
    COLUMN_BACK("Sum each column and take it back towards the nodes."),
    SWEEP_BACK("Transpose of the interpolation along x."),
    SCATTER("Transpose of the interpolation along y, and scatter.");

    /** The runs of phases that components may go through in turn, and the single phases between them. */
    static final List<Set<Phase>> RUNS = List.of(
            EnumSet.of(DECLARE), EnumSet.range(GATHER, COLLECT), EnumSet.of(PHYSICS), EnumSet.range(DEPOSIT, SCATTER));

    private final String comment;

    Phase(String comment) {
        this.comment = comment;
    }

    String comment() {
        return comment;
    }

    /** Whether threads walk lines that other threads walk in the phases before and after. */
    boolean crossesColumns() {
        return switch (this) {
            case GATHER, SWEEP, DERIVE, DERIVE_BACK, SWEEP_BACK, SCATTER -> true;
            case DECLARE, COLUMN, COLLECT, PHYSICS, DEPOSIT, COLUMN_BACK -> false;
        };
    }

    boolean repeatsForEachTurn() {
        return this != DECLARE && this != PHYSICS;
    }

    boolean needsBarrierAfter(Phase previous) {
        return previous != DECLARE && (previous.crossesColumns() || crossesColumns());
    }
}
