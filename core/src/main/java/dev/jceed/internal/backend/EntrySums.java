package dev.jceed.internal.backend;

import dev.jceed.internal.loop.Entries;
import dev.jceed.internal.loop.Ints;
import dev.jceed.internal.loop.Loops;

/**
 * Sums the entries of element matrices into compressed rows. Each value gathers its own terms in the order of their
 * elements, so there are no atomics, and the bits are the same on every run.
 *
 * @param height the rows that belong to one node
 * @param width the columns that belong to one node
 * @param rowStarts where each node's row starts among the pairs of nodes that share an element
 * @param termStarts where each such pair's terms start, and then the end
 * @param sources for each term, the entry of its first components
 * @param runs for each run of equal element matrices its first entry; then for each the distance from one output component
 *     to the next; and then that for the input components
 */
public record EntrySums(int height, int width, Ints rowStarts, Ints termStarts, Ints sources, Ints runs) {
    public EntrySums placedIn(Loops loops) {
        return new EntrySums(
                height,
                width,
                loops.place(rowStarts),
                loops.place(termStarts),
                loops.place(sources),
                loops.place(runs));
    }

    public int nodePairs() {
        return termStarts.length() - 1;
    }

    /** Inside a loop, overwrites the values of one pair of nodes. */
    void write(int pair, Entries entries, Entries values) {
        int from = termStarts.get(pair);
        int to = termStarts.get(pair + 1);
        if (height * width == 1) {
            double sum = 0;
            for (int term = from; term < to; term++) {
                sum += entries.get(sources.get(term));
            }
            values.set(pair, sum);
            return;
        }
        int nextRow = rowStarts.lowerBound(1, rowStarts.length(), pair + 1);
        int first = rowStarts.get(nextRow - 1);
        int length = rowStarts.get(nextRow) - first;
        for (int component = 0; component < height * width; component++) {
            int out = component / width;
            int in = component - out * width;
            double sum = 0;
            for (int term = from; term < to; term++) {
                sum += entries.get(shifted(sources.get(term), out, in));
            }
            values.set((first * height + out * length + pair - first) * width + in, sum);
        }
    }

    /** The entry that lies so many output and input components after a given one. */
    private int shifted(int entry, int out, int in) {
        int count = runs.length() / 3;
        int run = runs.lowerBound(1, count, entry + 1) - 1;
        return entry + out * runs.get(count + run) + in * runs.get(2 * count + run);
    }
}
