/**
 * The {@code jceed} command: one class for each subcommand.
 *
 * <p>Results go to standard output and all else to standard error. The exit status is 0 when done, 1 after a failure,
 * and 2 for bad usage or input.
 */
package dev.jceed.internal.cli;
