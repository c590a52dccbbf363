/** Finite elements from a mesh file to a solution: meshes, spaces, forms, solvers and output. */
package dev.jceed.fem;
