/** A run's history, and the file from which the run goes on. */
package dev.jceed.internal.fem.checkpoint;
