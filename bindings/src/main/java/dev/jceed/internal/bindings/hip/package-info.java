/**
 * The HIP runtime. Call {@code HipLibrary.load} before any function of the generated {@code hip_h}.
 */
package dev.jceed.internal.bindings.hip;
