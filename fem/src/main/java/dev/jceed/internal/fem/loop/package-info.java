/** The way from a {@code Ceed} and its vectors to core's parallel loops. */
package dev.jceed.internal.fem.loop;
