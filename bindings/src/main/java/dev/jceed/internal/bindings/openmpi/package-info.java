/** Open MPI 4 and 5. Start at {@code OpenMpiLibrary.load}. */
package dev.jceed.internal.bindings.openmpi;
