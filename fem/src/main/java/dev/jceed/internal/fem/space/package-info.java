/** The nodes of a continuous space: where they lie, how they are numbered, and how the host evaluates their functions. */
package dev.jceed.internal.fem.space;
