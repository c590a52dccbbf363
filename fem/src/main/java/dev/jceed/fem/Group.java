package dev.jceed.fem;

import dev.jceed.internal.fem.mesh.Measure;
import dev.jceed.internal.fem.mesh.Members;
import dev.jceed.internal.fem.mesh.MeshData;
import dev.jceed.internal.fem.mesh.Part;
import java.util.Optional;
import java.util.OptionalInt;

/** A named set of a mesh's cells, faces, edges or vertices: what Gmsh calls a physical group. Immutable. */
public final class Group {
    private final MeshData mesh;
    private final Part part;

    Group(MeshData mesh, Part part) {
        this.mesh = mesh;
        this.part = part;
    }

    /** Its name, or for a group with a number alone its kind and number, as in {@code surface 3}. */
    public String name() {
        return part.name();
    }

    /** Its number in the file or the box. Groups of different dimensions may share one. */
    public OptionalInt number() {
        return part.number();
    }

    /** 0 for vertices, 1 for edges, and so on up to the mesh's dimension for cells. */
    public int dimension() {
        return part.dimension();
    }

    /** How many of them it has, on all ranks. */
    public long size() {
        return mesh.ranks().count(members().size());
    }

    /** Their volume, area or length, or for vertices their number. */
    public double measure() {
        return Measure.of(mesh, members());
    }

    /** Why {@link Mesh#group} refuses it, if the file gives it an element that lies on no cell. */
    public Optional<String> flaw() {
        return part.flaw();
    }

    Members members() {
        return part.members();
    }

    @Override
    public String toString() {
        return part.toString();
    }
}
