package dev.jceed.fem;

import dev.jceed.internal.fem.mesh.Shape;

/** The shape of a mesh's cell. */
public enum CellShape {
    /** Three vertices, in 2D. */
    TRIANGLE(Shape.TRIANGLE),
    /** Four vertices, in 2D. Its bases are tensor products. */
    QUADRILATERAL(Shape.QUADRILATERAL),
    /** Four vertices, in 3D. */
    TETRAHEDRON(Shape.TETRAHEDRON),
    /** Eight vertices, in 3D. Its bases are tensor products. */
    HEXAHEDRON(Shape.HEXAHEDRON);

    private final Shape reference;

    CellShape(Shape reference) {
        this.reference = reference;
    }

    static CellShape of(Shape reference) {
        return valueOf(reference.name());
    }

    /** 2 or 3. */
    public int dimension() {
        return reference.dimension();
    }

    Shape reference() {
        return reference;
    }
}
