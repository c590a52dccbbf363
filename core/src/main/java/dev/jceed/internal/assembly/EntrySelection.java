package dev.jceed.internal.assembly;

/** Some entries of a square matrix, each with a place in a vector. */
public interface EntrySelection {
    /** Takes a selected entry of one row. */
    interface Entries {
        void add(int column, int place);
    }

    /** The diagonal. */
    EntrySelection DIAGONAL = (row, entries) -> entries.add(row, row);

    void inRow(int row, Entries entries);
}
