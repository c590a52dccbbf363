public void theKernelDoublesEveryValue() {
    double[] values = random(300).toArray();
    double[] doubled = Arrays.stream(values).map(value -> 2 * value).toArray();
    // block: device.compile
    assertThat(values).containsExactly(doubled);
}

public void theOwnersStreamWaitsForAnApplyOnItsMemory() {
    Cells wedge = Cells.wedge(ceed);
    Operator laplace = wedge.laplace();
    CeedVector u = ceed.vector(wedge.nodes()), v = ceed.vector(wedge.nodes());
    double[] ramp = wedge.ramp(), result = new double[ramp.length];
    long bytes = 8L * ramp.length;
    Device device = ceed.device();
    DeviceStream owner = device.createStream(arena);
    DeviceBuffer input = device.allocate(bytes, arena), output = device.allocate(bytes, arena);
    input.copyFrom(MemorySegment.ofArray(ramp));
    long streamHandle = owner.handle(), xAddress = input.address(), yAddress = output.address();
    // block: device.wrapStream
    owner.finish();
    output.copyTo(MemorySegment.ofArray(result));
    x.close();
    y.close();
    solver.close();
    assertClose(dot(ramp, result), Cells.RAMP_ENERGY, 1e-12);
}
