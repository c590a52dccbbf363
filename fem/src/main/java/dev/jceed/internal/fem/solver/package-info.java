/** What solvers share: Krylov and eigenvalue methods, halo exchanges, ownership of device memory, and dense algebra. */
package dev.jceed.internal.fem.solver;
