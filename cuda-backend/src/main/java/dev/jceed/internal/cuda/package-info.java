/**
 * NVIDIA GPUs, through the CUDA driver API and NVRTC. A device is its primary context, which the other CUDA libraries
 * of the process share, so their memory and streams can be used as they are.
 */
package dev.jceed.internal.cuda;
