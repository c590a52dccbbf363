public void theBallFallsAndBounces() throws Exception {
    // open block: BoxGrid.of
        PointSnapshot last = points.snapshot();
        assertClose(last.mass(), 1100 * 4 * Math.PI / 3 * 0.4 * 0.4 * 0.4, 0.1);
        assertThat(last.potentialEnergy()).isNegative();
        assertThat(last.momentum()[2]).isPositive();
    }
    assertThat(series.times().getLast()).isBetween(0.5, 0.53);
    assertThat(Path.of("ball.pvd")).content().contains("ball_0024.vtu");
}
