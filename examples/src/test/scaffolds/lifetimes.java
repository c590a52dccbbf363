public void theViewHasTheResultAndTheBlocksEndClosesAll() {
    Cells wedge = Cells.wedge(ceed);
    Restriction nodes = wedge.nodes(), points = wedge.points(1);
    Basis basis = wedge.basis();
    double[] values = wedge.ramp(), weights = wedge.massData().toArray();
    double expected = product(wedge.mass()::apply, ceed.vector(values)).toArray()[0];
    CeedVector escaped;
    // open block: Ceed.open()
        escaped = v;
    }
    assertClose(Double.parseDouble(printed().getFirst()), expected, 1e-12);
    assertThatIllegalStateException().isThrownBy(escaped::toArray).withMessageContaining("closed");
}

public void theLoansEndDeliversTheResult() {
    Cells wedge = Cells.wedge(ceed);
    Operator laplace = wedge.laplace();
    CeedVector u = ceed.vector(wedge.nodes()), v = ceed.vector(wedge.nodes());
    MemorySegment x = arena.allocateFrom(ValueLayout.JAVA_DOUBLE, wedge.ramp());
    MemorySegment y = arena.allocate(ValueLayout.JAVA_DOUBLE, v.length());
    // block: borrowInput
    assertClose(dot(wedge.ramp(), y.toArray(ValueLayout.JAVA_DOUBLE)), Cells.RAMP_ENERGY, 1e-12);
}
