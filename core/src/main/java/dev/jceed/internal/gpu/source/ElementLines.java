package dev.jceed.internal.gpu.source;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The parallel lines of an element along one direction. The thread with the number {@code line} takes one.
 *
 * @param extents how many lines there are along each of the other directions, the faster first
 */
record ElementLines(int direction, List<Integer> extents) {
    /** The lines through a cube with so many entries along each side. */
    static ElementLines ofCube(int direction, int dimension, int side) {
        return new ElementLines(direction, Collections.nCopies(dimension - 1, side));
    }

    int count() {
        return extents.stream().reduce(1, (a, b) -> a * b);
    }

    /** The direction of each extent. */
    List<Integer> across() {
        return IntStream.rangeClosed(0, extents.size())
                .filter(d -> d != direction)
                .boxed()
                .toList();
    }

    /** The expression for the thread's index along the {@code i}th extent. */
    String index(int i) {
        return extents.size() == 1 ? "line" : "line " + (i == 0 ? "% " : "/ ") + extents.getFirst();
    }

    /** The expression for where the thread's line starts, given the stride of each direction. */
    String start(IntFunction<String> stride) {
        List<String> terms = new ArrayList<>();
        for (int i = 0; i < extents.size(); i++) {
            int d = across().get(i);
            terms.add(d == 0 ? index(i) : index(i) + " * " + stride.apply(d));
        }
        return terms.isEmpty() ? "0" : String.join(" + ", terms);
    }

    /** Entry {@code n} of the thread's line in a dense cube of this side, x fastest. */
    NodeIndex inCube(int side, String n) {
        IntFunction<String> stride = d -> Integer.toString((int) Math.pow(side, d));
        boolean inOrder = !extents.isEmpty() && direction == extents.size() && extents.getFirst() == side;
        return new NodeIndex(inOrder ? "line" : start(stride), n + " * " + stride.apply(direction));
    }
}
