public void eachPointGivesItsMassToItsOwnCell() {
    Space space = Space.scalar(Mesh.box(CellShape.QUADRILATERAL, 3, 1), 1);
    Restriction nodes = space.restriction(CellShape.QUADRILATERAL);
    Basis basis = Basis.lagrange(2, 1, Quadrature.gauss(2));
    double[] places = {0.1, -0.2, 0.3, 0.9, -0.5, 0.4, 0.7, -0.8, -0.6, 0.5}, weights = {2, 3, 5, 7, 11};
    CeedVector coordinates = ceed.vector(places), masses = ceed.vector(weights);
    // block: Restriction.atPoints
    int[] cells = {0, 2, 0, 2, 0};
    double inertia = 0;
    for (int point = 0; point < 5; point++) {
        inertia += weights[point] * Math.pow((cells[point] + (1 + places[2 * point]) / 2) / 3, 2);
    }
    CeedVector u = ceed.vector(space.interpolate((x, y, z) -> x).values());
    assertClose(u.dot(product(mass::apply, u)), inertia, 1e-13);
}
