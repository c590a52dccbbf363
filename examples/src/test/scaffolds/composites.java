public void aCompositeIsTheSumOfItsParts() {
    Mesh house = Mesh.builder(2, 0, 0, 3, 0, 3, 2, 0, 2, 1, 4)
            .cells(CellShape.QUADRILATERAL, 0, 1, 2, 3)
            .cells(CellShape.TRIANGLE, 3, 2, 4)
            .build();
    Space space = Space.scalar(house, 2);
    Operator triangles = new Cells(ceed, space, CellShape.TRIANGLE, Quadrature.triangleOfDegree(4)).mass();
    Operator squares = new Cells(ceed, space, CellShape.QUADRILATERAL, Quadrature.gauss(3)).mass();
    CeedVector u = ceed.vector(space.interpolate((x, y, z) -> x).values()), v = ceed.vector(u.length());
    // block: triangles, squares
    assertClose(Arrays.stream(v.toArray()).sum(), 6 * 1.5 + 3 * 4.0 / 3, 1e-12);
}

public void aSequentialPartSeesWhatTheOneBeforeWrote() {
    Cells wedge = Cells.wedge(ceed);
    CeedVector between = random(wedge.points(1).length());
    Operator nodesToPoints = ceed.operator(Gallery.identity(1, INTERP, NONE))
            .active("input", wedge.nodes(), wedge.basis())
            .passive("output", wedge.points(1), between)
            .build();
    Operator pointsToNodes = ceed.operator(Gallery.identity(1, NONE, INTERP))
            .passive("input", wedge.points(1), between)
            .active("output", wedge.nodes(), wedge.basis())
            .build();
    // block: sequential()
    CeedVector u = random(wedge.nodes().length()), together = product(step::apply, u), apart = ceed.vector(u.length());
    nodesToPoints.applyFrom(u);
    pointsToNodes.applyTo(apart);
    assertClose(together, apart, 1e-13);
}
