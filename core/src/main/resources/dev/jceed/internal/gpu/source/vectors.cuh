// Unrolling would cost each thread a 64-bit division, for the count of its few steps.
#define EACH_ENTRY(i, length)                                                                 \
  _Pragma("unroll 1") for (long long i = (long long)blockIdx.x * blockDim.x + threadIdx.x; \
                           i < length; i += (long long)gridDim.x * blockDim.x)

extern "C" __global__ void jceed_fill(double* vector, long long length, double value) {
  EACH_ENTRY(i, length) vector[i] = value;
}
