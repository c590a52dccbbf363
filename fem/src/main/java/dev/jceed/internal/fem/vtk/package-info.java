/** Writes VTK's XML files: unstructured grids of Lagrange cells, their indexes over ranks, and series in time. */
package dev.jceed.internal.fem.vtk;
