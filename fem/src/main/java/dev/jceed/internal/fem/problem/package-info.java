/** Solves a form's equations: it picks a Krylov method and a preconditioner, and runs Newton's method. It knows no solid. */
package dev.jceed.internal.fem.problem;
