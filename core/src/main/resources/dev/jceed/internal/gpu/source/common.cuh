#define UNROLL _Pragma("unroll")
#define INLINE __device__ __forceinline__

// How an apply writes one of its vectors. The order is that of WriteMode.java.
enum WriteMode { STORE, ADD_TO_OWN, ADD_TO_LENT };

INLINE void add(double* target, double value, int mode) { jceed_add(target, value, mode == ADD_TO_OWN); }

// For an entry that no other thread may write, if the host has found that to be so.
INLINE void put(double* target, double value, int mode) {
  if (mode == STORE) {
    *target = 0.0 + value;  // as if summed into zeros, which leaves no negative zero
  } else {
    add(target, value, mode);
  }
}
