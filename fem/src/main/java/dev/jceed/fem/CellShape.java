package dev.jceed.fem;

import dev.jceed.internal.fem.mesh.Shape;

/** The shape of a mesh's cell. */
public enum CellShape {
    TRIANGLE(Shape.TRIANGLE),
    QUADRILATERAL(Shape.QUADRILATERAL),
    TETRAHEDRON(Shape.TETRAHEDRON),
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
