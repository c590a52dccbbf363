public void theMatrixAndTheDiagonalAreTheOperators() {
    Cells wedge = Cells.wedge(ceed);
    Operator laplace = wedge.laplace();
    CeedVector d = ceed.vector(wedge.nodes());
    // block: laplace.assembly()
    CeedVector u = random(d.length());
    assertClose(product(ceed.matrix(rows, values)::apply, u), product(laplace::apply, u), 1e-12);
    double[] unit = new double[(int) d.length()];
    unit[7] = 1;
    assertClose(d.toArray()[7], product(laplace::apply, ceed.vector(unit)).toArray()[7], 1e-12);
}
