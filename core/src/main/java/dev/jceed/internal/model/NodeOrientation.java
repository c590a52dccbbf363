package dev.jceed.internal.model;

/**
 * A banded matrix for each element, which multiplies its gathered nodes: a diagonal of signs, or three diagonals.
 * Two are equal only if they share their table.
 *
 * @param band 1 or 3
 */
@SuppressWarnings("ArrayRecordComponent") // the array is compared by identity, as its table is
public record NodeOrientation(int band, byte[] rows, Table table) {
    /** Keeps {@code rows}, which are {@code [element][node][band]} and are zero where they reach outside an element. */
    public NodeOrientation(int band, byte[] rows) {
        this(band, rows, Table.of(rows));
    }

    /** The entry {@code shift} to the right of the diagonal, in the row {@code element * nodes + node}. */
    public int at(int row, int shift) {
        return rows[row * band + band / 2 + shift];
    }

    public NodeOrientation absolute() {
        byte[] absolute = new byte[rows.length];
        for (int i = 0; i < rows.length; i++) {
            absolute[i] = (byte) Math.abs(rows[i]);
        }
        return new NodeOrientation(band, absolute);
    }
}
