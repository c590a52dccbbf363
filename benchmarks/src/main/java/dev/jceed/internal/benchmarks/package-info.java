/**
 * JMH benchmarks of the public API. Each takes the backend as a parameter, and each timed call ends by waiting for the
 * device, so that no queued work escapes the clock.
 */
@NullMarked
package dev.jceed.internal.benchmarks;

import org.jspecify.annotations.NullMarked;
