/**
 * The CUDA driver API. Call {@code CudaLibrary.load} before any function of the generated {@code cuda_h}.
 */
package dev.jceed.internal.bindings.cuda;
