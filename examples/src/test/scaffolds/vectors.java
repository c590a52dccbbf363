public void aStepAlongAnEigenvectorSolvesTheSystem() {
    CeedVector r = ceed.vector(new double[] {1, -2}), p = ceed.vector(r.toArray());
    CeedVector ap = ceed.vector(new double[] {4, -8}), x = ceed.vector(new double[] {3, 5});
    double tolerance = 1e-12;
    // block: double alpha
    assertThat(x.toArray()).containsExactly(3.25, 4.5);
    assertThat(done).isTrue();
}

public void listedEntriesMoveAndTheRestStay() {
    long length = 4;
    int[] places = {3, 1};
    CeedVector x = ceed.vector(new double[] {1, 2, 3, 4}), y = ceed.vector(new double[] {5, 6, 7, 8});
    CeedVector packed = ceed.vector(2);
    // block: ceed.entries
    assertThat(packed.toArray()).containsExactly(2, 4);
    assertThat(y.toArray()).containsExactly(5, 2, 7, 4);
}

public void theMatrixMultiplies() {
    CompressedPattern pattern = CompressedPattern.of(new int[] {0, 2, 3}, new int[] {0, 2, 1}, 3);
    CeedVector values = ceed.vector(new double[] {2, 3, 5});
    CeedVector x = ceed.vector(new double[] {7, 11, 13}), y = ceed.vector(2);
    // block: ceed.matrix
    assertThat(y.toArray()).containsExactly(2 * 7 + 3 * 13, 5 * 11);
}
