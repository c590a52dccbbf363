/** What solvers and preconditioners share: their hold on device memory, and small dense algebra on the host. */
package dev.jceed.internal.fem.solver;
