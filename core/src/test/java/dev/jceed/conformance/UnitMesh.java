package dev.jceed.conformance;

import dev.jceed.Basis;
import dev.jceed.Restriction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A conforming mesh of the unit square or cube, on an uneven grid. Its elements are the grid's cells, or for a basis on
 * a simplex the two triangles or six tetrahedra of each. All are affine, so polynomials stay polynomials.
 */
final class UnitMesh {
    /** The corners of a cell, as bits, that follow corner 0 in each simplex. All have a positive volume. */
    private static final int[][] TRIANGLES = {{1, 3}, {3, 2}};

    private static final int[][] TETRAHEDRA = {{1, 3, 7}, {3, 2, 7}, {2, 6, 7}, {6, 4, 7}, {4, 5, 7}, {5, 1, 7}};

    private final Basis basis;
    private final List<Integer> numbers = new ArrayList<>();
    private final List<double[]> places = new ArrayList<>();
    private final Map<List<Long>, Integer> known = new HashMap<>();

    /** Takes the number of cells along each of the basis's directions. */
    UnitMesh(Basis basis, int... cells) {
        this.basis = basis;
        int[][] pieces = basis.isTensor() ? new int[1][] : cells.length == 2 ? TRIANGLES : TETRAHEDRA;
        for (int cell = 0; cell < Arrays.stream(cells).reduce(1, (a, b) -> a * b); cell++) {
            for (int[] corners : pieces) {
                for (int node = 0; node < basis.nodeCount(); node++) {
                    double[] place = inCell(corners, node);
                    for (int d = 0, rest = cell; d < cells.length; rest /= cells[d++]) {
                        double start = grid(rest % cells[d], cells[d]);
                        place[d] = start + place[d] * (grid(rest % cells[d] + 1, cells[d]) - start);
                    }
                    add(place);
                }
            }
        }
    }

    private static double grid(int line, int cells) {
        return Math.pow((double) line / cells, 1.3);
    }

    /** From 0 to 1 in each direction. */
    private double[] inCell(int[] corners, int node) {
        double[] reference = basis.nodes();
        double[] place = new double[basis.dimension()];
        for (int k = 0; k < place.length; k++) {
            double along = reference[k * basis.nodeCount() + node];
            if (basis.isTensor()) {
                place[k] = (along + 1) / 2;
                continue;
            }
            for (int d = 0; d < place.length; d++) {
                place[d] += along * ((corners[k] >> d) & 1);
            }
        }
        return place;
    }

    private void add(double[] place) {
        List<Long> rounded =
                Arrays.stream(place).mapToObj(x -> Math.round(x * 1e6)).toList();
        if (known.putIfAbsent(rounded, places.size()) == null) {
            places.add(place);
        }
        numbers.add(known.get(rounded));
    }

    int nodeCount() {
        return places.size();
    }

    /** As {@code [element][node]}. */
    int[] numbers() {
        return numbers.stream().mapToInt(Integer::intValue).toArray();
    }

    /** For a vector that is {@code [component][node]}. */
    Restriction restriction(int components) {
        return Restriction.blocked(basis.nodeCount(), components, nodeCount(), numbers());
    }

    /** As {@code [direction][node]}. */
    double[] coordinates() {
        double[] coordinates = new double[basis.dimension() * nodeCount()];
        Arrays.setAll(coordinates, i -> places.get(i % nodeCount())[i / nodeCount()]);
        return coordinates;
    }

    /** As {@code [function][node]}. */
    double[] sample(Polynomial... functions) {
        return Arrays.stream(functions)
                .flatMapToDouble(function -> Arrays.stream(function.at(basis.dimension(), coordinates())))
                .toArray();
    }
}
