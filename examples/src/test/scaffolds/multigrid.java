public void theProlongationInterpolatesAndTheRestrictionIsItsTranspose() {
    Cells wedge = Cells.wedge(ceed), coarse = new Cells(ceed, wedge.space().withDegree(1), wedge.shape(), wedge.rule());
    Operator fine = wedge.laplace();
    Basis basis = wedge.basis();
    Restriction vertices = coarse.nodes();
    CeedVector residual = random(wedge.nodes().length()), coarseResidual = ceed.vector(vertices);
    CeedVector coarseCorrection = ceed.vector(coarse.ramp()), u = ceed.vector(wedge.ramp());
    // block: coarsen()
    assertClose(u.toArray(), Arrays.stream(wedge.ramp()).map(value -> 2 * value).toArray(), 1e-13);
    assertClose(coarseResidual.dot(coarseCorrection), dot(residual.toArray(), wedge.ramp()), 1e-12);
    assertClose(coarseCorrection.dot(product(level.coarse()::apply, coarseCorrection)), Cells.RAMP_ENERGY, 1e-12);
}

public void theElementInverseIsExactForTheMassOfOneAffineElement() {
    Space space = Space.scalar(Mesh.box(CellShape.HEXAHEDRON, 1, 1, 1), 2);
    Operator operator = new Cells(ceed, space, CellShape.HEXAHEDRON, Quadrature.gauss(4)).mass();
    // block: elementInverse
    CeedVector u = random(27);
    assertClose(product(smoother::apply, product(operator::apply, u)), u, 1e-11);
}
