record Step(double shift) {}

/** The mass matrix's weights on the rate plus the cube of u. */
private Operator residual(Cells wedge) {
    Restriction nodes = wedge.nodes();
    Basis basis = wedge.basis();
    QFunction physics = QFunction.named("reaction")
            .parameters(new Step(0))
            .input("u", 1, INTERP)
            .input("rate", 1, INTERP)
            .input("w", 1, NONE)
            .output("v", 1, INTERP)
            .body((step, u, rate, w, v) -> v[0] = w[0] * (rate[0] + u[0] * u[0] * u[0]));
    return ceed.operator(physics)
            .active("u", nodes, basis)
            .passive("rate", nodes, basis, random(nodes.length()))
            .passive("w", wedge.points(1), wedge.massData())
            .active("v", nodes, basis)
            .build();
}

public void theJacobianIsTheResidualsSlope() {
    Cells wedge = Cells.wedge(ceed);
    Operator residual = residual(wedge);
    long length = wedge.nodes().length();
    CeedVector u = random(length), du = random(length);
    CeedVector r = ceed.vector(length), dr = ceed.vector(length), diagonal = ceed.vector(length);
    // block: linearize().build
    u.axpy(1e-7, du);
    CeedVector difference = product(residual::apply, u);
    difference.axpby(-1e7, r, 1e7);
    assertClose(dr, difference, 1e-6);
    double[] unit = new double[(int) length];
    unit[7] = 1;
    assertClose(diagonal.toArray()[7], product(jacobian::apply, ceed.vector(unit)).toArray()[7], 1e-12);
}

public void aPolynomialsJacobianPassesItsCheck() {
    Cells wedge = Cells.wedge(ceed);
    Operator residual = residual(wedge);
    CeedVector u = random(wedge.nodes().length());
    // block: checkJacobian
    assertClose(check.wrongEntries(), 0, 0);
}

public void aVaryingRateAddsTheMassOverTheStep() {
    Cells wedge = Cells.wedge(ceed);
    Operator residual = residual(wedge);
    double dt = 0.125;
    // block: varying
    CeedVector u = ceed.vector(wedge.nodes()), du = random(u.length());
    u.fill(2);
    jacobian.linearizeAt(u);
    CeedVector expected = product(wedge.mass()::apply, du);
    expected.scale(3 * 2 * 2 + 1 / dt);
    assertClose(product(jacobian::apply, du), expected, 1e-12);
}
