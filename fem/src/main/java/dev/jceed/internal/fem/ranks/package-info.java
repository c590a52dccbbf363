/** Communication between the processes of a parallel run: MPI's start and end, collectives, and shared entries. */
package dev.jceed.internal.fem.ranks;
