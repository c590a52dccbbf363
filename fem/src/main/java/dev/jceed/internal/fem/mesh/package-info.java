/** A mesh as flat arrays: reference topology, cells and groups, and the ways to make one mesh from another. */
package dev.jceed.internal.fem.mesh;
