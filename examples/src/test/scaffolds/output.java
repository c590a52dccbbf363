private final Mesh mesh = Mesh.box(CellShape.QUADRILATERAL, 3, 2);
private final Field scalar = Space.scalar(mesh, 1).interpolate((x, y, z) -> 1 + x - 2 * y);
private final Field vector = Space.vector(mesh, 2).interpolate((x, y, z) -> x * y, (x, y, z) -> 1 - x);

public void aFieldBecomesAFileAndAPicture() throws Exception {
    Field u = scalar;
    // block: SurfacePlot.of
    assertThat(Path.of("u.vtu")).content().contains("Name=\"temperature\"");
    assertThat(Files.readAllBytes(Path.of("u.png"))).startsWith(0x89, 'P', 'N', 'G');
}

public void oneFileHoldsFieldsOfSeveralSpaces() throws Exception {
    Field u = vector, p = scalar;
    double[] estimates = random(6).toArray();
    Path file = Path.of("all.vtu");
    // block: withCellValues
    assertThat(file).content().contains("Name=\"displacement\"", "Name=\"pressure\"", "Name=\"error\"");
}

public void aSeriesNumbersItsFiles() throws Exception {
    Field u = vector;
    double time = 0.25;
    // block: VtuSeries.start
    assertThat(Path.of("run.pvd")).content().contains("0.25", "run_0000.vtu");
    assertThat(Path.of("run_0000.vtu")).content().contains("Name=\"displacement\"");
}

public void curvesBecomeAPictureAndColumns() throws Exception {
    double[] times = {1, 2}, strain = {3, 4}, kinetic = {5, 6}, reaction = {7, 8};
    // block: LinePlot.over
    assertThat(Files.readAllBytes(Path.of("monitors.png"))).startsWith(0x89, 'P', 'N', 'G');
    assertThat(Files.readAllLines(Path.of("monitors.csv"))).hasSize(3).startsWith("time,strain,kinetic,reaction");
}
