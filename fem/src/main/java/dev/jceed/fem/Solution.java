package dev.jceed.fem;

/**
 * What a {@link LinearProblem} gives.
 *
 * @param field the solution, fixed values included
 * @param convergence how the solver ended
 */
public record Solution(Field field, Convergence convergence) {}
