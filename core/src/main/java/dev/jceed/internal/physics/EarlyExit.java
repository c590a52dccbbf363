package dev.jceed.internal.physics;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A loop that a test can end before its first update. Its result then has the derivative of its starting value.
 *
 * @param tested the input fields that the test depends on
 * @param updated the input fields that the skipped update depends on
 */
record EarlyExit(String location, Set<Integer> tested, Set<Integer> updated) {
    boolean mattersTo(Set<Integer> varying) {
        return !Collections.disjoint(tested, varying) && !Collections.disjoint(updated, varying);
    }

    /** The same loop, in physics whose first ports are the given fields. */
    EarlyExit among(List<Integer> fields) {
        return new EarlyExit(location, positions(tested, fields), positions(updated, fields));
    }

    String warning() {
        return location + ": this loop can run zero times, and where it starts converged its result has the derivative"
                + " of the starting value, which is wrong. Write it as do { ... } while (...), or test after the update";
    }

    private static Set<Integer> positions(Set<Integer> some, List<Integer> fields) {
        return some.stream().filter(fields::contains).map(fields::indexOf).collect(Collectors.toUnmodifiableSet());
    }
}
