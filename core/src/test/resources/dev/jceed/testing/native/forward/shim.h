// What HIP device code may use and NVRTC lacks, or reads in another way.

// HIP's second bound counts waves and CUDA's counts blocks, so it is dropped. Only the real NVRTC has a macro here.
#ifdef __launch_bounds__
#undef __launch_bounds__
#define __launch_bounds__(threads, ...) __attribute__((launch_bounds(threads)))
#else
#define __launch_bounds__(threads, ...) __launch_bounds__(threads)
#endif

#define __builtin_trap() __trap()
#define __builtin_nontemporal_load(source) __ldcs(source)

__device__ __forceinline__ double unsafeAtomicAdd(double* target, double value) { return atomicAdd(target, value); }
