package dev.jceed.testing.gpu;

/** Small kernels that several tests launch. */
public final class Kernels {
    /** {@code y[i] = a * x[i]}, one thread an entry and with no bounds check. */
    public static final String SCALE = """
            extern "C" __global__ void run(double* y, double a, const double* x) {
              const int i = blockIdx.x * blockDim.x + threadIdx.x;
              y[i] = a * x[i];
            }
            """;

    /** Every thread adds its entry of {@code x} to {@code sum}, and says through {@code own} whose memory that is. */
    public static final String SUM = """
            extern "C" __global__ void run(double* sum, const double* x, int own) {
              jceed_add(sum, x[blockIdx.x * blockDim.x + threadIdx.x], own);
            }
            """;

    private Kernels() {}
}
