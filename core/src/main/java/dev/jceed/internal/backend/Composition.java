package dev.jceed.internal.backend;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Makes the commands of an apply, from one operator or from the parts of a composite. It keeps the commands for each
 * combination of vectors, so that repeating an apply allocates nothing.
 */
public abstract class Composition extends QueueResource {
    /** Enough for the basis of a Krylov method. It bounds what an operator holds if its vectors are always new. */
    private static final int MOST_CACHED = 256;

    @SuppressWarnings("ArrayRecordComponent") // never compared as a whole, and never changed
    private record CachedApply(Storage[][] vectors, boolean[][] keeps, List<Command> commands) {
        boolean matches(Storage[][] otherVectors, boolean[][] otherKeeps) {
            return Arrays.deepEquals(vectors, otherVectors) && Arrays.deepEquals(keeps, otherKeeps);
        }
    }

    private final List<CachedApply> cache = new ArrayList<>();

    /** Where the last search ended. A loop repeats its applies in order, so the next match is here or just after. */
    private int cursor;

    /** How the parts are scheduled, in words. */
    public String schedule() {
        return "in order";
    }

    /** Comes before each apply. If it throws, nothing has been written. */
    protected void prepare() {}

    /** The commands for the arguments of {@link #prepareApply}. They may keep the arrays, which nobody changes. */
    protected abstract List<Command> commands(Storage[][] vectors, boolean[][] keeps);

    /**
     * The commands that apply each part, ready to be submitted. Of the parts that write one vector, only the first may
     * overwrite it.
     *
     * @param vectors by part and by slot of its plan; a part's outputs overlap none of its inputs
     * @param keeps by part and slot, whether an output is added to rather than overwritten
     */
    public final List<Command> prepareApply(Storage[][] vectors, boolean[][] keeps) {
        prepare();
        return lookUp(vectors, keeps).commands;
    }

    private CachedApply lookUp(Storage[][] vectors, boolean[][] keeps) {
        for (int tries = 0; tries < cache.size(); tries++, cursor++) {
            cursor = cursor < cache.size() ? cursor : 0;
            CachedApply known = cache.get(cursor);
            if (known.matches(vectors, keeps)) {
                return known;
            }
        }
        if (cache.size() == MOST_CACHED) {
            cache.clear();
        }
        Storage[][] ownVectors = Arrays.stream(vectors).map(Storage[]::clone).toArray(Storage[][]::new);
        boolean[][] ownKeeps = Arrays.stream(keeps).map(boolean[]::clone).toArray(boolean[][]::new);
        cache.add(new CachedApply(ownVectors, ownKeeps, commands(ownVectors, ownKeeps)));
        return cache.getLast();
    }
}
