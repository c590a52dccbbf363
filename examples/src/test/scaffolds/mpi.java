// These run on one rank. The tests of fem have several.

public void rankZeroPrintsTheHeatAndTheFile() throws Exception {
    // block: Ranks.world()
    assertClose(heat, 50 * mesh.volume(), 1e-6);
    assertThat(printed()).containsExactly(heat + " in " + Path.of("u.vtu"));
    assertThat(file).isNotEmptyFile();
}

public void theHaloSeesTheWholeVector() {
    Cells wedge = Cells.wedge(ceed);
    Space space = wedge.space();
    Operator operator = wedge.laplace();
    CeedVector u = ceed.vector(wedge.ramp());
    // block: halo.summed
    assertClose(length, Math.sqrt(dot(wedge.ramp(), wedge.ramp())), 1e-13);
    assertClose(halo.dot(u, product(whole, u)), Cells.RAMP_ENERGY, 1e-12);
}
