package dev.jceed.fem;

import dev.jceed.FileReplacement;
import dev.jceed.internal.fem.sample.Nodal;
import dev.jceed.internal.fem.space.Numbering;
import dev.jceed.internal.fem.vtk.GridFile;
import dev.jceed.internal.fem.vtk.VtkXml;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Named fields on one mesh, for ParaView, VisIt and other readers of VTK's .vtu files. An immutable value.
 *
 * <p>The cells are Lagrange cells of the highest degree among the fields and the geometry, so the file holds the very
 * functions. The cell array {@code group} has the number of each cell's group.
 */
public final class Vtu {
    private final Mesh mesh;
    private final Map<String, Nodal> fields;
    private final Map<String, double[]> byCell;

    private Vtu(Mesh mesh, Map<String, Nodal> fields, Map<String, double[]> byCell) {
        this.mesh = mesh;
        this.fields = fields;
        this.byCell = byCell;
    }

    /** A mesh with no fields yet. */
    public static Vtu of(Mesh mesh) {
        return new Vtu(mesh, Map.of(), Map.of());
    }

    /** A field and its mesh. */
    public static Vtu of(String name, Field field) {
        return of(field.space().mesh()).with(name, field);
    }

    /**
     * One more field, of any degree and any number of components.
     *
     * @throws IllegalArgumentException if it lies on another mesh, or the name is taken, blank or has control characters
     */
    public Vtu with(String name, Field field) {
        return new Vtu(mesh, plus(fields, name, field.nodalOn(mesh)), byCell);
    }

    /**
     * One more array that is constant in each cell. It is copied.
     *
     * @param values as {@code [cell][component]}
     * @throws IllegalArgumentException unless each cell has the same number of values; or for a name as {@link #with} does
     */
    public Vtu withCellValues(String name, double[] values) {
        if (values.length == 0 || values.length % mesh.cellCount() != 0) {
            throw new IllegalArgumentException(
                    values.length + " values of \"" + name + "\" do not divide among " + mesh.cellCount() + " cells");
        }
        return new Vtu(mesh, fields, plus(byCell, name, values.clone()));
    }

    private <T> Map<String, T> plus(Map<String, T> arrays, String name, T array) {
        if (fields.containsKey(name) || byCell.containsKey(name) || name.equals(GridFile.GROUP)) {
            throw new IllegalArgumentException("the name \"" + name + "\" is taken");
        }
        Map<String, T> more = new LinkedHashMap<>(arrays);
        more.put(VtkXml.checkName(name), array);
        return more;
    }

    /** Writes a temporary file and then renames it, so a failure leaves an earlier file as it was. */
    public void write(Path file) throws IOException {
        Numbering highest = fields.values().stream()
                .map(Nodal::numbering)
                .max(Comparator.comparingInt(Numbering::degree))
                .orElseGet(() -> new Numbering(mesh.data()));
        Numbering grid = highest.degree() < mesh.order() ? highest.geometry() : highest;
        FileReplacement.write(file, out -> GridFile.write(out, grid, fields, byCell));
    }
}
