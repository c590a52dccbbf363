/**
 * NVIDIA's run-time compiler. Call {@code NvrtcLibrary.load} before any function of the generated {@code nvrtc_h}.
 */
package dev.jceed.internal.bindings.nvrtc;
