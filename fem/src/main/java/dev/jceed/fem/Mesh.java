package dev.jceed.fem;

import dev.jceed.internal.fem.mesh.Block;
import dev.jceed.internal.fem.mesh.Box;
import dev.jceed.internal.fem.mesh.Elevation;
import dev.jceed.internal.fem.mesh.Lookup;
import dev.jceed.internal.fem.mesh.MeshData;
import java.util.List;
import java.util.function.UnaryOperator;

/** A conforming 2D or 3D mesh of first or second order, with named groups. An immutable value. */
public final class Mesh {
    private final MeshData data;

    Mesh(MeshData data) {
        this.data = data;
    }

    /**
     * The unit square or cube, with so many divisions in each direction. Its sides are the groups {@code xmin}, {@code
     * xmax}, {@code ymin} and so on, numbered from 1. A division holds 2 triangles or 6 tetrahedra.
     *
     * @throws IllegalArgumentException unless there is one positive count for each of the shape's dimensions
     */
    public static Mesh box(CellShape shape, int... divisions) {
        return new Mesh(Box.of(shape.reference(), divisions));
    }

    /** The same geometry on second-order cells, which {@link #mapped} can then curve. */
    public Mesh secondOrder() {
        return new Mesh(Elevation.of(data));
    }

    /** The mesh with each node moved to where the function puts its coordinates. The function may change its argument. */
    public Mesh mapped(UnaryOperator<double[]> map) {
        int dimension = dimension();
        double[] moved = new double[data.coordinates().length];
        for (int at = 0; at < moved.length; at += dimension) {
            double[] image = map.apply(java.util.Arrays.copyOfRange(data.coordinates(), at, at + dimension));
            System.arraycopy(image, 0, moved, at, dimension);
        }
        return new Mesh(data.with(moved, data.blocks()));
    }

    /** 2 or 3. */
    public int dimension() {
        return data.dimension();
    }

    /** The degree of the cells' geometry, 1 or 2. */
    public int order() {
        return data.order();
    }

    /** The nodes of the geometry. */
    public long nodeCount() {
        return data.nodeCount();
    }

    /** The cells of all shapes. */
    public long cellCount() {
        return data.cellCount();
    }

    /** The shapes that occur. Cells are numbered through them in this order. */
    public List<CellShape> shapes() {
        return data.blocks().stream().map(Block::shape).map(CellShape::of).toList();
    }

    /** Whether its file ties boundaries together. No space does so. */
    public boolean isPeriodic() {
        return data.periodic();
    }

    /** Its own groups, without {@code boundary} and {@code domain}. */
    public List<Group> groups() {
        return data.parts().stream().map(Group::new).toList();
    }

    /**
     * The group with a name, a number such as {@code "3"}, or a kind and a number such as {@code "surface 3"}. Where
     * groups of several dimensions match, that of a boundary's dimension goes first, and that of cells last. {@code
     * "boundary"} is the whole boundary and {@code "domain"} all cells, unless the mesh has such a group of its own.
     *
     * @throws IllegalArgumentException if there is none, with the known ones, or it is empty or ambiguous
     */
    public Group group(String nameOrNumber) {
        return new Group(Lookup.any(data, nameOrNumber));
    }

    /** As {@link #group}, among the groups of faces in 3D and of edges in 2D. They may lie inside the mesh. */
    public Group boundary(String nameOrNumber) {
        return new Group(Lookup.of(data, dimension() - 1, nameOrNumber));
    }

    /** As {@link #group}, among the groups of cells. */
    public Group region(String nameOrNumber) {
        return new Group(Lookup.of(data, dimension(), nameOrNumber));
    }

    MeshData data() {
        return data;
    }
}
