package dev.jceed.internal.loop;

/** The columns of row r, distinct and ascending, are {@code columns[starts[r]]} up to {@code columns[starts[r + 1]]}. */
public record CompressedRows(Ints starts, Ints columns) {
    /** These rows if they are already in the place of the loops, and otherwise a copy there. */
    public CompressedRows placedIn(Loops loops) {
        return new CompressedRows(loops.place(starts), loops.place(columns));
    }
}
