public void replaysDoWhatTheCallsWould() {
    Cells wedge = Cells.wedge(ceed);
    Operator mass = wedge.mass();
    CeedVector u = random(wedge.nodes().length()), v = ceed.vector(u.length()), plain = ceed.vector(u.toArray());
    // block: ceed.record
    for (int n = 0; n < 100; n++) {
        mass.apply(plain, v);
        plain.axpy(-0.01, v);
    }
    assertClose(u, plain, 1e-13);
}
