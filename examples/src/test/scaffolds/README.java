public void theLaplacianFollowsItsParameter() {
    Cells wedge = Cells.wedge(ceed);
    int degree = 2;
    Restriction nodes = wedge.nodes(), points = wedge.points(6);
    double[] values = wedge.ramp(), geometry = wedge.laplaceData().toArray();
    // open block: QFunction diffusion
        assertClose(dot(values, result), 2.5 * Cells.RAMP_ENERGY, 1e-12);
    }
}
