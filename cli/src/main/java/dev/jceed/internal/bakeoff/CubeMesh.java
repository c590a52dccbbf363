package dev.jceed.internal.bakeoff;

import dev.jceed.fem.CellShape;
import dev.jceed.fem.Mesh;
import dev.jceed.internal.fem.ranks.GridPartition;
import java.util.Arrays;
import java.util.stream.IntStream;

/** A mesh of the unit cube with so many trilinear hexahedra in each direction. Everything is numbered x fastest. */
public record CubeMesh(int x, int y, int z) implements Size {
    /** How far the centre of the cube moves. The boundary stays, so the volume is 1 and no cell is affine. */
    private static final double[] SHIFT = {0.06, -0.04, 0.05};

    public CubeMesh {
        if (x < 1 || y < 1 || z < 1) {
            throw new IllegalArgumentException(
                    "A box needs at least one element in each direction, but has " + x + "x" + y + "x" + z);
        }
    }

    @Override
    public CubeMesh box(Problem problem, int degree) {
        return this;
    }

    long elements() {
        return (long) x * y * z;
    }

    public long nodes(int degree) {
        return ((long) x * degree + 1) * ((long) y * degree + 1) * ((long) z * degree + 1);
    }

    /** The nodes of each element, as {@code [element][node]}. */
    public int[] nodeNumbers(int degree) {
        int side = degree + 1;
        int perElement = side * side * side;
        int rowStride = x * degree + 1;
        int planeStride = rowStride * (y * degree + 1);
        int[] local = IntStream.range(0, perElement)
                .map(n -> n % side + n / side % side * rowStride + n / side / side * planeStride)
                .toArray();
        int[] numbers = new int[Math.toIntExact(elements() * perElement)];
        IntStream.range(0, y * z).parallel().forEach(row -> {
            int first = degree * (row % y * rowStride + row / y * planeStride);
            int next = row * x * perElement;
            for (int element = 0; element < x; element++) {
                for (int offset : local) {
                    numbers[next++] = first + element * degree + offset;
                }
            }
        });
        return numbers;
    }

    /** The coordinates of the vertices, as {@code [vertex][direction]}. */
    public double[] vertices() {
        return vertices(new GridPartition(new int[] {x, y, z}, 0, 1));
    }

    /** The coordinates of the vertices of one rank's cells. */
    double[] vertices(GridPartition part) {
        double[] bumpX = halfWave(x);
        double[] bumpY = halfWave(y);
        double[] bumpZ = halfWave(z);
        double[] coordinates = new double[Math.toIntExact(3 * part.points(1))];
        int across = part.count(0) + 1;
        IntStream.range(0, coordinates.length / 3 / across).parallel().forEach(row -> {
            int j = part.origin(1) + row % (part.count(1) + 1);
            int k = part.origin(2) + row / (part.count(1) + 1);
            for (int i = part.origin(0), at = 3 * row * across; i < part.origin(0) + across; i++, at += 3) {
                double bump = bumpX[i] * bumpY[j] * bumpZ[k];
                coordinates[at] = (double) i / x + SHIFT[0] * bump;
                coordinates[at + 1] = (double) j / y + SHIFT[1] * bump;
                coordinates[at + 2] = (double) k / z + SHIFT[2] * bump;
            }
        });
        return coordinates;
    }

    /** The same cells, for fem. */
    public Mesh mesh() {
        return Mesh.box(CellShape.HEXAHEDRON, x, y, z).mapped(point -> {
            double bump = Math.sin(Math.PI * point[0]) * Math.sin(Math.PI * point[1]) * Math.sin(Math.PI * point[2]);
            Arrays.setAll(point, d -> point[d] + SHIFT[d] * bump);
            return point;
        });
    }

    private static double[] halfWave(int cells) {
        return IntStream.rangeClosed(0, cells)
                .mapToDouble(i -> Math.sin(Math.PI * ((double) i / cells)))
                .toArray();
    }

    /** The form that {@link Size#parse} reads. */
    @Override
    public String toString() {
        return x + "x" + y + "x" + z;
    }
}
