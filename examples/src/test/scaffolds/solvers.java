public void conjugateGradientsReportEachIteration() {
    Cells wedge = Cells.wedge(ceed);
    Operator operator = wedge.mass();
    long length = wedge.nodes().length();
    CeedVector b = random(length), x = ceed.vector(length);
    // block: Solver.conjugateGradients
    assertClose(product(operator::apply, x), b, 1e-10);
    assertThat(printed()).hasSize(result.iterations() + 1);
}

public void fixedEntriesStayZero() {
    Cells wedge = Cells.wedge(ceed);
    Operator operator = wedge.laplace();
    long length = wedge.nodes().length();
    int[] places = wedge.space().nodes("xmin");
    CeedVector diagonal = ceed.vector(length);
    operator.assembly().diagonal(diagonal);
    // block: LinearMap free
    assertSolves(free, Jacobi.of(ceed, diagonal), length, fixed);
}

public void theSmootherDampsAnError() {
    Cells wedge = Cells.wedge(ceed);
    Operator mass = wedge.mass();
    long length = wedge.nodes().length();
    CeedVector diagonal = ceed.vector(length);
    mass.assembly().diagonal(diagonal);
    LinearMap matrix = mass::apply, jacobi = Jacobi.of(ceed, diagonal);
    // block: Chebyshev.builder
    CeedVector exact = random(length), error = product(smoother, product(matrix, exact));
    error.axpy(-1, exact);
    assertThat(error.norm(Norm.TWO)).isLessThan(exact.norm(Norm.TWO) / 2);
}

public void algebraicMultigridPreconditionsElasticity() {
    Space space = Space.vector(Mesh.box(CellShape.HEXAHEDRON, 6, 4, 4), 1);
    Operator operator = Form.on(space)
            .cells(p -> {
                for (int c = 0; c < 3; c++) {
                    for (int d = 0; d < 3; d++) {
                        p.timesTestGradient(c, d, p.gradient(c, d) + p.gradient(d, c));
                    }
                }
            })
            .build(ceed)
            .operator();
    int[] places = Dirichlet.on(space).withFixed("xmin", 0).entries();
    double[] coordinates = space.coordinates();
    // block: AlgebraicMultigrid.builder
    EntryList fixed = ceed.entries(coordinates.length, places);
    LinearMap free = (in, out) -> {
        operator.apply(in, out);
        out.fill(0, fixed);
    };
    assertThat(amg.levels()).hasSizeGreaterThan(1);
    assertThat(assertSolves(free, amg, coordinates.length, fixed).iterations()).isLessThan(25);
}

public void theEigenvaluesAreThoseOfASquareDrum() {
    Space space = Space.scalar(Mesh.box(CellShape.QUADRILATERAL, 4, 4), 3);
    FormOperator mass = Form.on(space).cells(p -> p.timesTest(p.value())).build(ceed);
    FormOperator stiffness = Form.on(space)
            .cells(p -> {
                p.timesTestGradient(0, p.gradient(0));
                p.timesTestGradient(1, p.gradient(1));
            })
            .build(ceed);
    Dirichlet rim = Dirichlet.on(space).withFixed("boundary", 0);
    PMultigrid multigrid = PMultigrid.builder(stiffness, rim).build();
    long length = space.nodeCount();
    int[] places = rim.entries();
    // block: Eigenproblem.of
    assertClose(Arrays.stream(values).map(value -> value / (Math.PI * Math.PI)).toArray(), new double[] {2, 5, 5, 8, 10, 10}, 1e-3);
    assertClose(shape.dot(product(mass, shape)), 1, 1e-10);
}

private Convergence assertSolves(LinearMap matrix, LinearMap preconditioner, long length, EntryList fixed) {
    CeedVector exact = random(length), x = ceed.vector(length);
    exact.fill(0, fixed);
    Convergence result = Solver.conjugateGradients(ceed, length, matrix)
            .preconditioner(preconditioner)
            .build()
            .solve(product(matrix, exact), x);
    assertClose(x, exact, 1e-6);
    return result;
}
