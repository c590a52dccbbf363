package dev.jceed.internal.fem.mesh;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A conforming mesh whose cells all have a positive Jacobian. Its arrays are shared, so never written.
 *
 * @param coordinates as {@code [node][direction]}; every node belongs to a cell
 * @param blocks one for each shape, all of one order; cells are numbered through them from 0
 * @param boundary the facets that have one cell
 * @param periodic whether its file ties nodes together, which nothing here does
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
public record MeshData(
        int dimension, double[] coordinates, List<Block> blocks, List<Part> parts, Members boundary, boolean periodic) {
    /** The most entries of one array. */
    public static final int MAX_ENTRIES = Integer.MAX_VALUE - 8;

    /** The length for an array of the mesh. */
    public static int length(long entries) {
        if (entries > MAX_ENTRIES) {
            throw new IllegalArgumentException("the mesh is too large: one of its tables would have " + entries
                    + " entries, and the limit is " + MAX_ENTRIES);
        }
        return (int) entries;
    }

    public int order() {
        return blocks.getFirst().order();
    }

    public int nodeCount() {
        return coordinates.length / dimension;
    }

    public int cellCount() {
        return blocks.getLast().firstCell() + blocks.getLast().cellCount();
    }

    public Block blockOf(int cell) {
        return cell < blocks.getLast().firstCell() ? blocks.getFirst() : blocks.getLast();
    }

    public Members allCells() {
        return Members.of(dimension, IntStream.range(0, cellCount()).mapToLong(cell -> Members.code(cell, 0)));
    }

    /** Whether every member is a facet of the boundary, so that it has an outward normal. */
    public boolean onBoundary(Members members) {
        return members.dimension() == dimension - 1
                && IntStream.range(0, members.size())
                        .allMatch(i -> boundary.contains(members.cell(i), members.local(i)));
    }

    /** The same cells and groups on other nodes. */
    public MeshData with(double[] newCoordinates, List<Block> newBlocks) {
        return new MeshData(dimension, newCoordinates, newBlocks, parts, boundary, periodic);
    }

    public MeshData with(List<Part> newParts) {
        return new MeshData(dimension, coordinates, blocks, List.copyOf(newParts), boundary, periodic);
    }
}
