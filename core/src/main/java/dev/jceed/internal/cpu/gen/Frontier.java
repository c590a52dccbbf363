package dev.jceed.internal.cpu.gen;

import dev.jceed.internal.cpu.bytecode.Raw;
import dev.jceed.internal.model.ElementMap;
import java.util.Arrays;

/**
 * The cache lines of a vector, by the leg that first reaches them through a table of offsets. A gather or a scatter would
 * wait for those one at a time. Java has no instruction that prefetches, but a loop that does nothing else keeps many in
 * flight at once.
 */
final class Frontier {
    /** The entries of a cache line. */
    static final int LINE = 8;

    private static final long LINE_BYTES = LINE * Double.BYTES;

    private final int legs;
    private final long length;

    /** Whole lines, ascending within each leg. The <i>rest</i> come last: those that no range reaches, or several. */
    private final int[] lines;

    /** Where the lines of each leg start, then the rest, and then the end. */
    private final int[] starts;

    Frontier(ElementMap.Offsets map, Batches batches, int ranges, int legsOfRange, Batch probe) {
        legs = ranges * legsOfRange;
        length = map.length();
        int[] legOf = new int[(int) (length / LINE) + 1];
        Arrays.fill(legOf, -1);
        for (int leg = 0; leg < legs; leg++) {
            for (long i = batches.start(leg, legs), end = batches.start(leg + 1, legs); i < end; i++) {
                batches.select(i, probe);
                for (int lane = 0; lane < probe.used; lane++) {
                    claim(map, (int) probe.elements[lane], legOf, leg, leg - leg % legsOfRange);
                }
            }
        }
        lines = new int[legOf.length - 1];
        starts = new int[legs + 2];
        for (int line = 0; line < lines.length; line++) {
            legOf[line] = legOf[line] < 0 ? legs : legOf[line];
            starts[legOf[line] + 1]++;
        }
        Arrays.setAll(starts, i -> i == 0 ? 0 : starts[i - 1] + starts[i]);
        int[] next = starts.clone();
        for (int line = 0; line < lines.length; line++) {
            lines[next[legOf[line]]++] = line;
        }
    }

    private void claim(ElementMap.Offsets map, int element, int[] legOf, int leg, int firstOfRange) {
        int[] table = map.offsets().array();
        for (int c = 0; c < map.components(); c++) {
            int shift = c * map.componentStride();
            for (int i = element * map.nodes(), end = i + map.nodes(); i < end; i++) {
                int line = (table[i] + shift) / LINE;
                if (legOf[line] < firstOfRange) {
                    legOf[line] = legOf[line] < 0 ? leg : legs;
                }
            }
        }
    }

    /** Reads from each of a leg's lines. The caller must keep the result, or nothing is read. */
    long fetch(long vector, int leg) {
        long seen = 0;
        for (int i = starts[leg], end = starts[leg + 1]; i < end; i++) {
            seen ^= Raw.getLong(vector + lines[i] * LINE_BYTES);
        }
        return seen;
    }

    /** No other range, and no earlier leg, writes to these lines. */
    void zero(long vector, int leg) {
        zero(vector, starts[leg], starts[leg + 1]);
    }

    /** Zeroes all that no leg does. */
    void zeroRest(long vector, Team team) {
        int first = starts[legs];
        int count = lines.length - first;
        team.share(count, (long) count * LINE, (from, to) -> zero(vector, first + (int) from, first + (int) to));
        Raw.zero(vector + lines.length * LINE_BYTES, length % LINE);
    }

    private void zero(long vector, int from, int to) {
        for (int i = from; i < to; i++) {
            Raw.zeroEight(vector + lines[i] * LINE_BYTES);
        }
    }
}
