/**
 * Operators that are no bake-off problem, to show that the speed is the generator's and not the benchmark's.
 *
 * <p>A workload is posed once, as plain arrays. jceed builds its operator from them, and libCEED from a file of them.
 */
@NullMarked
package dev.jceed.internal.workloads;

import org.jspecify.annotations.NullMarked;
