extern "C" __global__ void jceed_fill(double* vector, long long length, double value) {
  const long long threads = (long long)gridDim.x * blockDim.x;
  for (long long i = (long long)blockIdx.x * blockDim.x + threadIdx.x; i < length; i += threads) vector[i] = value;
}
