package dev.jceed.internal.fem.amg;

import dev.jceed.internal.fem.ranks.SharedEntries;
import dev.jceed.internal.loop.Doubles;
import dev.jceed.internal.loop.Ints;
import dev.jceed.internal.loop.Loops;
import java.util.Arrays;
import java.util.function.IntPredicate;

/** Sums some entries of a buffer over the ranks. Only those entries pass through the host, and on one rank none do. */
final class SharedValues {
    private final Loops loops;
    private final Ints places;
    private final SharedEntries sharing;

    /**
     * Takes the entries' places, node by node of the shared nodes.
     *
     * @param starts where each shared node's entries start in {@code places}, and then the end
     */
    SharedValues(Loops loops, SharedEntries nodes, int[] starts, int[] places) {
        this.loops = loops;
        this.places = nodes.ranks().isAlone() ? Ints.of(places) : loops.place(Ints.of(places));
        sharing = nodes.split(node -> {
            int found = Arrays.binarySearch(nodes.shared(), node);
            return starts[found < 0 ? -found - 1 : found];
        });
    }

    /** For buffers with so many consecutive entries at each node. */
    static SharedValues of(Loops loops, SharedEntries nodes, int each) {
        int[] starts = new int[nodes.shared().length + 1];
        Arrays.setAll(starts, place -> place * each);
        return new SharedValues(loops, nodes, starts, nodes.times(each).shared());
    }

    void sum(Doubles values) {
        sum(values, _ -> true);
    }

    /** As {@link #sum(Doubles)}, but this rank's term is zero unless its index among the places counts. */
    void sum(Doubles values, IntPredicate counts) {
        if (sharing.ranks().isAlone()) {
            return;
        }
        Ints from = places;
        try (Loops scratch = loops.scope()) {
            Doubles gathered = scratch.doubles(from.length());
            scratch.forEach(from.length(), i -> gathered.set(i, values.get(from.get(i))));
            double[] terms = gathered.toArray();
            Arrays.setAll(terms, i -> counts.test(i) ? terms[i] : 0);
            Doubles sums = scratch.place(Doubles.of(sharing.sum(terms)));
            scratch.forEach(from.length(), i -> values.set(from.get(i), sums.get(i)));
        }
    }
}
