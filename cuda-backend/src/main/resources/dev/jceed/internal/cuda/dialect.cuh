#define JCEED_BOUNDS(threads, blocks) __launch_bounds__(threads, blocks)

// NVIDIA's atomic is right on every kind of memory.
__device__ __forceinline__ void jceed_add(double* target, double value, bool) {
  atomicAdd(target, value);
}

__device__ __forceinline__ double jceed_load_once(const double* source) {
  return __ldcs(source);
}

__device__ __forceinline__ void jceed_prefetch(const void* source) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" ::"l"(source));
#endif
}
