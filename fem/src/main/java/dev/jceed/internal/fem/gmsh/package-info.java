/**
 * Reads Gmsh's mesh files, formats 2.2 and 4.1, text and binary, in one pass. A count in a file only says when to stop
 * reading: storage grows with the data that is really there.
 */
package dev.jceed.internal.fem.gmsh;
