// A matrix is a type with ROWS, COLUMNS and apply(in, out), which maps one line of an element in registers.

template <int N> struct Identity {
  static constexpr int ROWS = N, COLUMNS = N;
  static INLINE void apply(const double* in, double* out) {
    UNROLL for (int n = 0; n < N; n++) out[n] = in[n];
  }
};

// The table is [row][column].
template <int M, int N> INLINE void multiply_dense(const double* table, const double* in, double* out) {
  UNROLL for (int m = 0; m < M; m++) {
    double sum = table[m * N] * in[0];
    UNROLL for (int n = 1; n < N; n++) sum += table[m * N + n] * in[n];
    out[m] = sum;
  }
}

// For a matrix that half a turn multiplies by SIGN, at half the cost. The line is folded into sums and differences of
// mirrored entries. Each of the table's upper rows has the coefficients of the sums, then those of the differences.
template <int M, int N, int SIGN> INLINE void multiply_folded(const double* table, const double* in, double* out) {
  constexpr int SUMS = (N + 1) / 2;
  double folded[N];
  UNROLL for (int n = 0; n < N / 2; n++) {
    folded[n] = in[n] + in[N - 1 - n];
    folded[SUMS + n] = in[n] - in[N - 1 - n];
  }
  if (N % 2 == 1) folded[N / 2] = in[N / 2];
  UNROLL for (int m = 0; 2 * m < M; m++) {
    double even, odd;
    multiply_dense<1, SUMS>(table + m * N, folded, &even);
    multiply_dense<1, N / 2>(table + m * N + SUMS, folded + SUMS, &odd);
    if (2 * m + 1 == M) {
      out[m] = SIGN == 1 ? even : odd;
    } else {
      out[m] = even + odd;
      out[M - 1 - m] = SIGN == 1 ? even - odd : odd - even;
    }
  }
}

// A line of a tile in shared memory starts at `line`, and its entries are `step` apart.

template <class A> INLINE void to_tile(const double* in, double* line, int step) {
  double out[A::ROWS];
  A::apply(in, out);
  UNROLL for (int m = 0; m < A::ROWS; m++) line[m * step] = out[m];
}

template <class A> INLINE void from_tile(const double* line, int step, double* out) {
  double in[A::COLUMNS];
  UNROLL for (int n = 0; n < A::COLUMNS; n++) in[n] = line[n * step];
  A::apply(in, out);
}

// Adds the line that lies `other` further on, if `joined`.
template <class A> INLINE void from_tiles(const double* line, int step, bool joined, int other, double* out) {
  double in[A::COLUMNS];
  UNROLL for (int n = 0; n < A::COLUMNS; n++) {
    in[n] = line[n * step];
    if (joined) in[n] += line[n * step + other];
  }
  A::apply(in, out);
}

template <class A> INLINE void within_tile(double* line, int step) {
  double out[A::ROWS];
  from_tile<A>(line, step, out);
  to_tile<Identity<A::ROWS>>(out, line, step);
}

// A function that is linear on [-1, 1].
struct Linear {
  double middle, slope;
  INLINE double at(double x) const { return middle + slope * x; }
};

INLINE Linear through(double left, double right) { return {0.5 * (left + right), 0.5 * (right - left)}; }

// A multilinear field along one column of its element: the value, then its derivatives across the column.
INLINE void column_of_corners(const double* corners, double x, Linear* column) {
  const Linear bottom = through(corners[0], corners[1]), top = through(corners[2], corners[3]);
  column[0] = through(bottom.at(x), top.at(x));
  column[1] = through(bottom.slope, top.slope);
}

INLINE void column_of_corners(const double* corners, double x, double y, Linear* column) {
  Linear bottom[2], top[2];
  column_of_corners(corners, x, bottom);
  column_of_corners(corners + 4, x, top);
  column[0] = through(bottom[0].at(y), top[0].at(y));
  column[1] = through(bottom[1].at(y), top[1].at(y));
  column[2] = through(bottom[0].slope, top[0].slope);
}
