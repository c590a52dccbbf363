// Unrolling would cost each thread a 64-bit division, for the count of its few steps.
#define EACH_ENTRY(i, length)                                                                 \
  _Pragma("unroll 1") for (long long i = (long long)blockIdx.x * blockDim.x + threadIdx.x; \
                           i < length; i += (long long)gridDim.x * blockDim.x)

extern "C" __global__ void jceed_fill(double* vector, long long length, double value) {
  EACH_ENTRY(i, length) vector[i] = value;
}

// The orders are those of Algebra.java.
enum Formula { CONSTANT, COPY, SCALE, RECIPROCAL, FILTER, COMBINE, PRODUCT };
enum Reduction { DOT, ABSOLUTE_SUM, LARGEST };

// The target may be an operand.
extern "C" __global__ void jceed_set(double* target, const double* xs, const double* ys, long long start,
                                     long long step, long long count, int formula, double a, double b) {
  EACH_ENTRY(n, count) {
    const long long i = start + n * step;
    const double x = formula == CONSTANT ? 0.0 : xs[i];
    const double y = formula >= COMBINE ? ys[i] : 0.0;
    switch (formula) {
      case CONSTANT: target[i] = a; break;
      case COPY: target[i] = x; break;
      case SCALE: target[i] = a * x; break;
      case RECIPROCAL: target[i] = fabs(x) <= a ? x : 1.0 / x; break;
      case FILTER: target[i] = fabs(x) <= a ? 0.0 : x; break;
      case COMBINE: target[i] = a * x + b * y; break;
      default: target[i] = x * y;
    }
  }
}

__device__ __forceinline__ double join(int reduction, double left, double right) {
  if (reduction != LARGEST) return left + right;
  return left > right || left != left ? left : right;
}

// One result for each block of 256 threads, which the host joins. The order of the terms is fixed by the grid.
__device__ __forceinline__ void join_block(double* results, int reduction, double mine) {
  __shared__ double partial[256];
  partial[threadIdx.x] = mine;
  for (unsigned half = 128; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] = join(reduction, partial[threadIdx.x], partial[threadIdx.x + half]);
  }
  if (threadIdx.x == 0) results[blockIdx.x] = partial[0];
}

extern "C" __global__ void jceed_reduce(double* results, const double* __restrict__ xs, const double* __restrict__ ys,
                                        long long length, int reduction, double a) {
  double mine = 0.0;
  EACH_ENTRY(i, length) mine = join(reduction, mine, reduction == DOT ? a * xs[i] * (a * ys[i]) : fabs(xs[i]));
  join_block(results, reduction, mine);
}
