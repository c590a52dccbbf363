package dev.jceed.internal.fem.sample;

import dev.jceed.Quadrature;
import dev.jceed.internal.fem.mesh.Shape;
import java.util.ArrayList;
import java.util.List;

/**
 * The equally spaced points of a reference cell, with so many divisions along an edge. They run x fastest, as do the nodes
 * of a basis whose degree is that number.
 */
public final class Steps {
    private final Shape shape;
    private final int divisions;
    private final List<int[]> points = new ArrayList<>();
    private final int[] numbers;

    public Steps(Shape shape, int divisions) {
        this.shape = shape;
        this.divisions = divisions;
        int side = divisions + 1;
        numbers = new int[side * side * (shape.dimension() == 3 ? side : 1)];
        for (int at = 0; at < numbers.length; at++) {
            int[] steps = {at % side, at / side % side, at / side / side};
            boolean inside = shape.isTensor() || steps[0] + steps[1] + steps[2] <= divisions;
            numbers[at] = inside ? points.size() : -1;
            if (inside) {
                points.add(steps);
            }
        }
    }

    public int count() {
        return points.size();
    }

    /** The point so many steps along x, y and z, or -1 beyond the slanted side of a simplex. */
    public int at(int x, int y, int z) {
        return numbers[x + (divisions + 1) * (y + (divisions + 1) * z)];
    }

    /** The points as a rule without weights: that of one direction for a tensor shape. */
    Quadrature rule() {
        int dimension = shape.isTensor() ? 1 : shape.dimension();
        int count = shape.isTensor() ? divisions + 1 : count();
        double[] places = new double[dimension * count];
        for (int i = 0; i < places.length; i++) {
            double fraction = (double) points.get(i % count)[i / count] / divisions;
            places[i] = shape.isTensor() ? 2 * fraction - 1 : fraction;
        }
        return Quadrature.of(dimension, places, new double[count]);
    }
}
