/** Writes VTK's XML files: unstructured grids of Lagrange cells, and collections of them in time. */
package dev.jceed.internal.fem.vtk;
