/**
 * Tests below the operator API, through a backend's own driver: that a GPU platform computes correctly, and that the
 * simulated runtime catches each mistake that it claims to. Each backend runs them.
 */
package dev.jceed.testing.gpu;
