package dev.jceed.internal.loop;

/** The columns of row r, distinct and ascending, are {@code columns[starts[r]]} up to {@code columns[starts[r + 1]]}. */
public record CompressedRows(Ints starts, Ints columns) {
    /** These rows if they are already in the place of the loops, and otherwise a copy there. */
    public CompressedRows placedIn(Loops loops) {
        return new CompressedRows(loops.place(starts), loops.place(columns));
    }

    /** The pattern in single rows and columns, if each entry here is a dense block. It is in the place of the loops. */
    public CompressedRows expanded(Loops loops, int height, int width) {
        if (height * width == 1) {
            return this;
        }
        int rows = (starts.length() - 1) * height;
        CompressedRows single = new CompressedRows(loops.ints(rows + 1), loops.ints(columns.length() * height * width));
        loops.forEach(rows, single.columns.length(), row -> {
            int from = starts.get(row / height);
            int to = starts.get(row / height + 1);
            int next = (from * height + row % height * (to - from)) * width;
            for (int k = from; k < to; k++) {
                for (int c = 0, first = columns.get(k) * width; c < width; c++) {
                    single.columns.set(next++, first + c);
                }
            }
            single.starts.set(row + 1, next);
        });
        return single;
    }
}
