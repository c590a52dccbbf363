/** What a parallel launcher, such as {@code mpirun} or {@code srun}, tells a process. None of it needs MPI. */
package dev.jceed.internal.launcher;
