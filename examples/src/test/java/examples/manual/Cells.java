package examples.manual;

import dev.jceed.Basis;
import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Gallery;
import dev.jceed.Operator;
import dev.jceed.QFunction;
import dev.jceed.Quadrature;
import dev.jceed.Restriction;
import dev.jceed.fem.CellShape;
import dev.jceed.fem.Mesh;
import dev.jceed.fem.Space;

/** The cells of one shape in a scalar space, and the operators on them that pages take for granted. */
public record Cells(Ceed ceed, Space space, CellShape shape, Quadrature rule) {
    public static final double WEDGE_VOLUME = 3.765;

    /** The integral over the wedge of the squared gradient of {@link #ramp}. */
    public static final double RAMP_ENERGY = 14 * WEDGE_VOLUME;

    /** Quadratic functions on a lopsided box, none of whose cells is affine. */
    public static Cells wedge(Ceed ceed) {
        Mesh mesh = Mesh.box(CellShape.HEXAHEDRON, 3, 2, 2).mapped(x ->
                new double[] {2 * x[0] + 0.3 * x[1], 1.5 * x[1] + 0.2 * x[2], x[2] * (1 + 0.5 * x[0])});
        return new Cells(ceed, Space.scalar(mesh, 2), CellShape.HEXAHEDRON, Quadrature.gauss(4));
    }

    public Restriction nodes() {
        return space.restriction(shape);
    }

    public Basis basis() {
        return space.basis(shape, rule);
    }

    public Restriction points(int components) {
        return Restriction.pointData(space.mesh().cellCount(shape), basis().pointCount(), components);
    }

    /** The nodal values of 1 + x + 2 y - 3 z. */
    public double[] ramp() {
        return space.interpolate((x, y, z) -> 1 + x + 2 * y - 3 * z).values();
    }

    public CeedVector massData() {
        return stored(Gallery.massBuild(shape.dimension()), points(1));
    }

    /** In 3D only. */
    public CeedVector laplaceData() {
        return stored(Gallery.poissonBuild(3), points(6));
    }

    public Operator mass() {
        return operator(Gallery.mass(1), "u", points(1), massData(), "v");
    }

    public Operator laplace() {
        return operator(Gallery.poisson(3, 1), "du", points(6), laplaceData(), "dv");
    }

    private Operator operator(QFunction physics, String input, Restriction points, CeedVector data, String output) {
        Restriction nodes = nodes();
        return ceed.operator(physics)
                .active(input, nodes, basis())
                .passive("qdata", points, data)
                .active(output, nodes, basis())
                .build();
    }

    private CeedVector stored(QFunction physics, Restriction points) {
        Space vertices = Space.vector(space.mesh(), 1);
        Basis linear = vertices.basis(shape, rule);
        CeedVector data = ceed.vector(points);
        ceed.operator(physics)
                .active("dx", vertices.restriction(shape), linear)
                .weights("weights", linear)
                .active("qdata", points)
                .build()
                .apply(ceed.vector(vertices.coordinates()), data);
        return data;
    }
}
