public void theTemperatureIsTheExactOne() throws Exception {
    // open block: Form conduction
        assertThat(u.l2Error((x, y, z) -> 100 / (x * x + y * y))).isLessThan(1e-4);
    }
    assertThat(printed()).singleElement().asString().startsWith("44.4444");
    assertThat(Path.of("heat.vtu")).isNotEmptyFile();
}

public void theLawHasThePagesEnergyAndTheClampHoldsTheLoad() throws Exception {
    // block: record Rubber
    double[] stretches = {1.2, 0.9, 1.05};
    double a = 1.2 * 1.2, b = 0.9 * 0.9, c = 1.05 * 1.05, logVolume = Math.log(1.2 * 0.9 * 1.05);
    double energy = 0.3 / 2 * (a + b + c - 3) + 0.1 / 2 * (a * b + b * c + c * a - 3)
            - (0.3 + 2 * 0.1) * logVolume + 4.0 / 2 * logVolume * logVolume;
    assertClose(mooneyRivlin.energy(Tensor.of((i, j) -> i == j ? stretches[i] - 1 : 0)), energy, 1e-10);
    assertClose(pulled.reaction("xmin"), new double[] {-0.5, 0, 0}, 1e-6);
    assertThat(Path.of("rubber.vtu")).isNotEmptyFile();
}
