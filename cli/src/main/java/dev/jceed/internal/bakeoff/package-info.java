/**
 * The CEED bake-off problems BP1 to BP6 on a warped unit cube: their mesh, operators, check values and timing.
 *
 * <p>The command line, the benchmarks and the tests all pose them here, through core's public API.
 */
package dev.jceed.internal.bakeoff;
