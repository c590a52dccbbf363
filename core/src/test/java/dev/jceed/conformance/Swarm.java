package dev.jceed.conformance;

import dev.jceed.Ceed;
import dev.jceed.Operator;
import dev.jceed.Restriction;
import java.util.Random;
import java.util.stream.IntStream;

/** Three 2D cells with 4, 0 and 7 points, numbered in order. */
final class Swarm {
    static final int CELLS = 3;
    static final int POINTS = 11;
    static final Restriction DATA = Restriction.atPoints(
            1, POINTS, new int[] {0, 4, 4, POINTS}, IntStream.range(0, POINTS).toArray());

    private Swarm() {}

    static Operator.Builder place(Ceed ceed, Operator.Builder builder) {
        double[] coordinates = new Random(POINTS).doubles(2 * POINTS, -1, 1).toArray();
        return builder.atPoints(DATA.withComponents(2), ceed.vector(coordinates));
    }
}
