// What iterative solvers need beyond vectors.cuh, which comes first. Without __restrict__, vectors may be one.

// y += a x, and y . z as jceed_reduce gives it.
extern "C" __global__ void jceed_axpy_dot(double* results, double* ys, const double* xs, const double* zs,
                                          long long length, double a) {
  const bool squares = zs == ys;
  double sum = 0.0;
  EACH_ENTRY(i, length) {
    const double y = a * xs[i] + ys[i];
    sum += y * (squares ? y : zs[i]);
    ys[i] = y;
  }
  join_block(results, DOT, sum);
}

extern "C" __global__ void jceed_advance(double* ys, double* ps, const double* zs, long long length, double a,
                                         double b) {
  EACH_ENTRY(i, length) {
    const double y = ys[i], p = ps[i], z = zs[i];
    ys[i] = a * p + y;
    ps[i] = b * p + z;
  }
}

extern "C" __global__ void jceed_weigh_difference(double* ys, const double* ws, const double* xs, const double* zs,
                                                  long long length, double a, double b) {
  EACH_ENTRY(i, length) {
    const double kept = b == 0.0 ? 0.0 : b * ys[i];
    ys[i] = a * ws[i] * (xs[i] - zs[i]) + kept;
  }
}

extern "C" __global__ void jceed_set_listed(double* ys, const double* xs, const int* __restrict__ places,
                                            long long count, int formula, double a) {
  EACH_ENTRY(n, count) {
    const int i = places[n];
    ys[i] = formula == CONSTANT ? a : xs[i];
  }
}

extern "C" __global__ void jceed_move_listed(double* __restrict__ ys, const double* __restrict__ xs,
                                             const int* __restrict__ places, long long count, int gathers) {
  EACH_ENTRY(n, count) {
    const long long i = places[n];
    ys[gathers ? n : i] = xs[gathers ? i : n];
  }
}

// 2^shift neighbouring threads of a block of 256 share a row, so that they read its values and columns together.
extern "C" __global__ void jceed_multiply(double* __restrict__ ys, const double* __restrict__ xs,
                                          const double* __restrict__ values, const int* __restrict__ starts,
                                          const int* __restrict__ columns, long long rows, int shift, int adds) {
  __shared__ double sums[256];
  const unsigned lanes = 1u << shift, lane = threadIdx.x & (lanes - 1);
  const long long row = ((long long)blockIdx.x * 256 + threadIdx.x) >> shift;
  double sum = 0.0;
  if (row < rows) {
    const unsigned end = starts[row + 1];
    for (unsigned k = starts[row] + lane; k < end; k += lanes) sum += values[k] * xs[columns[k]];
  }
  sums[threadIdx.x] = sum;
  __syncthreads();
  if (row < rows && lane == 0) {
    for (unsigned other = 1; other < lanes; other++) sum += sums[threadIdx.x + other];
    ys[row] = adds ? ys[row] + sum : sum;
  }
}
