package dev.jceed.internal.fem.amg;

import dev.jceed.internal.loop.Ints;
import dev.jceed.internal.loop.Longs;
import dev.jceed.internal.loop.Loops;
import dev.jceed.internal.loop.Scans;
import dev.jceed.internal.loop.Sorts;

/** Makes sparsity patterns from others: products and transposes. */
final class Patterns {
    /** The transpose of a pattern, and for each block of the original its place in the transpose. */
    record Transpose(BlockPattern pattern, Ints places) {}

    /** The hash tables of one product have at most so many slots in all, unless a single row needs more. */
    private static final int MOST_SLOTS = 1 << 23;

    private Patterns() {}

    /**
     * Sorts the rows of a list of columns, and drops repeated and negative ones.
     *
     * @param joined how many consecutive rows of the list make one row of the result
     */
    static BlockPattern distinct(Loops loops, BlockPattern list, int joined) {
        int count = list.rowCount();
        try (Loops scratch = loops.scope()) {
            Ints starts = scratch.ints(count / joined + 1);
            Ints rows = scratch.ints(count);
            scratch.forEach(count, row -> {
                rows.set(row, row);
                if ((row + 1) % joined == 0) {
                    starts.set((row + 1) / joined, row + 1);
                }
            });
            return product(loops, new BlockPattern(list.height(), list.height(), count, starts, rows), list);
        }
    }

    /** The pattern of a product. The right factor's columns may be in any order, and negative ones do not count. */
    static BlockPattern product(Loops loops, BlockPattern left, BlockPattern right) {
        int rows = left.rowCount();
        long work = 4 * terms(left, right);
        Ints starts = loops.ints(rows + 1);
        // A device trades the size of its tables for their number. The tables grow if a row does not fit.
        int affordable = Integer.numberOfTrailingZeros(Integer.highestOneBit(MOST_SLOTS / (rows + 1) | 1));
        for (int bits = loops.isDevice() ? Math.clamp(affordable, 7, 10) : 10; ; bits += 2) {
            int most = loops.isDevice() ? rows : 8 * Runtime.getRuntime().availableProcessors();
            int tables = Math.max(1, Math.min(Math.min(most, rows), MOST_SLOTS >> bits));
            try (Loops scratch = loops.scope()) {
                RowUnion union = new RowUnion(left, right, scratch.longs(tables << bits), bits, scratch.ints(1));
                collect(scratch, union, tables, work, starts, starts, false);
                if (union.overflow.read(0) == 0) {
                    long blocks = Scans.exclusive(scratch, starts);
                    Ints columns = loops.ints(
                            BlockPattern.checkSize(blocks, left.height(), right.width(), right.columnCount()));
                    collect(scratch, union, tables, work, starts, columns, true);
                    return new BlockPattern(left.height(), right.width(), right.columnCount(), starts, columns);
                }
            }
        }
    }

    /** An estimate of the pairs of blocks that meet in a product. */
    static long terms(BlockPattern left, BlockPattern right) {
        return (long) left.blockCount() * Math.ceilDiv(right.blockCount(), Math.max(1, right.rowCount()));
    }

    /** Counts each row's columns into {@code starts}, or lists them from there on. Each table serves a run of rows. */
    private static void collect(
            Loops loops, RowUnion union, int tables, long work, Ints starts, Ints columns, boolean lists) {
        int rows = union.left.rowCount();
        int each = Math.ceilDiv(rows, tables);
        loops.forEach(tables, work, table -> {
            for (int row = table * each, end = Math.min(row + each, rows); row < end; row++) {
                int first = lists ? starts.get(row) : -1;
                int count = union.collect(row, table, columns, first);
                if (lists) {
                    columns.sort(first, first + count);
                } else {
                    starts.set(row, count);
                }
            }
        });
    }

    /**
     * Unites the right factor's rows that a left row names, in hash tables of {@code 2^bits} slots with linear probing. A
     * slot holds a column under the mark of the row and pass that put it there, so no table is ever cleared.
     */
    private record RowUnion(BlockPattern left, BlockPattern right, Longs slots, int bits, Ints overflow) {
        /** Returns the number of columns, and writes them from {@code first} on unless that is negative. */
        int collect(int row, int table, Ints found, int first) {
            long mark = (long) (first < 0 ? row + 1 : -row - 1) << Integer.SIZE;
            int most = 1 << (bits - 1);
            int count = 0;
            for (int k = left.start(row), end = left.end(row); k < end; k++) {
                int middle = left.column(k);
                for (int l = right.start(middle), last = right.end(middle); l < last && count <= most; l++) {
                    int column = right.column(l);
                    if (column >= 0 && isNew(table << bits, mark, column)) {
                        if (first >= 0) {
                            found.set(first + count, column);
                        }
                        count++;
                    }
                }
            }
            if (count > most) {
                overflow.set(0, 1);
            }
            return count;
        }

        private boolean isNew(int base, long mark, int column) {
            long wanted = mark | column;
            int slot = (column * 0x9E3779B9) >>> (Integer.SIZE - bits);
            long seen = slots.get(base + slot);
            while (seen != wanted && (seen ^ mark) >>> Integer.SIZE == 0) {
                slot = (slot + 1) & ((1 << bits) - 1);
                seen = slots.get(base + slot);
            }
            if (seen == wanted) {
                return false;
            }
            slots.set(base + slot, wanted);
            return true;
        }
    }

    static Transpose transpose(Loops loops, BlockPattern pattern) {
        Sorts.Groups byColumn = Sorts.group(loops, pattern.columns(), pattern.columnCount());
        Ints members = byColumn.members();
        Ints places = loops.ints(pattern.blockCount());
        loops.forEach(pattern.blockCount(), place -> places.set(members.get(place), place));
        loops.forEach(pattern.rowCount(), pattern.blockCount(), row -> {
            for (int k = pattern.start(row), end = pattern.end(row); k < end; k++) {
                members.set(places.get(k), row);
            }
        });
        return new Transpose(
                new BlockPattern(pattern.width(), pattern.height(), pattern.rowCount(), byColumn.starts(), members),
                places);
    }
}
