package dev.jceed.internal.gpu.source;

/**
 * The steps of a fused kernel, in order. All fields take each step together, so the barriers are few however many
 * fields and components there are. A column is a line along the last direction.
 */
enum Phase {
    DECLARE("Each thread's columns, and the loads that need no tile."),
    GATHER("Gather lines along y and interpolate them."),
    SWEEP("Interpolate along x."),
    COLUMN("Finish each column in registers."),
    DERIVE("Differentiate across the columns."),
    PHYSICS("The physics, at each point of the column."),
    DERIVE_BACK("Transpose of the derivatives across the columns."),
    COLUMN_BACK("Sum each column and take it back towards the nodes."),
    SWEEP_BACK("Transpose of the interpolation along x."),
    SCATTER("Transpose of the interpolation along y, and scatter.");

    private final String comment;

    Phase(String comment) {
        this.comment = comment;
    }

    String comment() {
        return comment;
    }

    /** Whether threads walk lines that other threads walk in the phases before and after. */
    boolean crossesColumns() {
        return this != DECLARE && this != COLUMN && this != PHYSICS && this != COLUMN_BACK;
    }
}
