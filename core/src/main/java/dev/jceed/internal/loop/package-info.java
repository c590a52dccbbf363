/**
 * Parallel loops, each written once as a Java lambda. The host runs the lambda on its threads, and a GPU runs its
 * translation. Start at {@link dev.jceed.internal.loop.Loops}.
 */
package dev.jceed.internal.loop;
