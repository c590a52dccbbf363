/** What MPICH's and Open MPI's binary interfaces have in common, and what it takes to start either inside a JVM. */
package dev.jceed.internal.bindings.mpi;
