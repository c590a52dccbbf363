package dev.jceed.internal.fem.vtk;

import dev.jceed.internal.fem.mesh.Block;
import dev.jceed.internal.fem.mesh.MeshData;
import dev.jceed.internal.fem.mesh.Part;
import dev.jceed.internal.fem.mesh.Shape;
import dev.jceed.internal.fem.sample.Nodal;
import dev.jceed.internal.fem.space.Numbering;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** A .vtu file. Its cells are the mesh's, in the mesh's order, and its points stand for the nodes of one numbering. */
public final class GridFile {
    /** The cell array that holds each cell's group. */
    public static final String GROUP = "group";

    private final Numbering grid;
    private final MeshData mesh;
    private final VtkXml xml;

    private GridFile(Numbering grid, OutputStream out) throws IOException {
        this.grid = grid;
        mesh = grid.mesh();
        // Version 2.2 changed the order of a Lagrange hexahedron's edges. Not every reader takes it, so others keep
        // 1.0.
        boolean reordered = grid.degree() > 1 && mesh.blocks().getFirst().shape() == Shape.HEXAHEDRON;
        xml = new VtkXml(out, "UnstructuredGrid", reordered ? "2.2" : "1.0");
    }

    /** Loses nothing, provided that the grid's degree is no less than any field's or the geometry's. */
    public static void write(OutputStream out, Numbering grid, Map<String, Nodal> fields, Map<String, double[]> byCell)
            throws IOException {
        new GridFile(grid, out).write(fields, byCell);
    }

    private void write(Map<String, Nodal> fields, Map<String, double[]> byCell) throws IOException {
        List<Part> regions = mesh.parts().stream()
                .filter(part -> part.dimension() == mesh.dimension())
                .toList();
        xml.line("<UnstructuredGrid>");
        if (!regions.isEmpty()) {
            writeNames(regions);
        }
        xml.line("<Piece" + VtkXml.attribute("NumberOfPoints", grid.nodeCount())
                + VtkXml.attribute("NumberOfCells", mesh.cellCount()) + ">");
        xml.line("<PointData" + active("Scalars", 1, fields) + active("Vectors", 3, fields) + ">");
        for (Map.Entry<String, Nodal> field : fields.entrySet()) {
            int width = width(field.getValue());
            xml.doubles(field.getKey(), width, field.getValue().equallySpaced(grid, width));
        }
        xml.line("</PointData>\n<CellData>");
        for (Map.Entry<String, double[]> array : byCell.entrySet()) {
            xml.doubles(array.getKey(), array.getValue().length / mesh.cellCount(), array.getValue());
        }
        if (!regions.isEmpty()) {
            writeMembership(regions);
        }
        xml.line("</CellData>\n<Points>");
        xml.doubles("Points", 3, Nodal.position(grid).equallySpaced(grid, 3));
        xml.line("</Points>\n<Cells>");
        writeCells();
        xml.line("</Cells>\n</Piece>\n</UnstructuredGrid>");
        xml.end();
    }

    /** VTK's vectors have three components in 2D too. */
    private int width(Nodal field) {
        return field.components() == mesh.dimension() ? 3 : field.components();
    }

    /** Marks the first field of a kind as the one that a viewer shows at once. */
    private String active(String kind, int width, Map<String, Nodal> fields) {
        return fields.entrySet().stream()
                .filter(field -> width(field.getValue()) == width)
                .findFirst()
                .map(field -> VtkXml.attribute(kind, field.getKey()))
                .orElse("");
    }

    private static int number(Part region) {
        return region.number().orElse(0);
    }

    private void writeNames(List<Part> regions) throws IOException {
        xml.line("<FieldData>");
        xml.integers("group_numbers", Integer.BYTES, regions.size(), (i, into) -> into.putInt(number(regions.get(i))));
        xml.strings("group_names", regions.stream().map(Part::name).toList());
        xml.line("</FieldData>");
    }

    /** A cell in several groups shows the smallest, which a group of everything would otherwise hide. */
    private void writeMembership(List<Part> regions) throws IOException {
        int[] numbers = new int[mesh.cellCount()];
        Comparator<Part> bySize = Comparator.comparingInt(part -> part.members().size());
        for (Part region : regions.stream().sorted(bySize).toList().reversed()) {
            for (int member = 0; member < region.members().size(); member++) {
                numbers[region.members().cell(member)] = number(region);
            }
        }
        xml.integers(GROUP, Integer.BYTES, numbers.length, (cell, into) -> into.putInt(numbers[cell]));
    }

    private void writeCells() throws IOException {
        int[] ends = new int[mesh.cellCount()];
        int[] points = new int
                [MeshData.length(mesh.blocks().stream()
                        .mapToLong(block -> grid.table(block.firstCell()).length)
                        .sum())];
        int next = 0;
        for (Block block : mesh.blocks()) {
            int[] order = PointOrder.of(block.shape(), grid.degree());
            int[] table = grid.table(block.firstCell());
            for (int cell = 0; cell < block.cellCount(); cell++) {
                for (int point : order) {
                    points[next++] = table[cell * order.length + point];
                }
                ends[block.firstCell() + cell] = next;
            }
        }
        xml.integers("connectivity", Integer.BYTES, points.length, (i, into) -> into.putInt(points[i]));
        xml.integers("offsets", Integer.BYTES, ends.length, (cell, into) -> into.putInt(ends[cell]));
        xml.integers(
                "types",
                1,
                ends.length,
                (cell, into) ->
                        into.put((byte) PointOrder.type(mesh.blockOf(cell).shape(), grid.degree())));
    }
}
