package dev.jceed.fem;

import static java.util.Objects.requireNonNull;

import dev.jceed.CeedVector;
import dev.jceed.Norm;
import dev.jceed.internal.fem.solver.HaloExchange;
import dev.jceed.internal.fem.solver.Workspace;

/**
 * Halo exchanges, dot products and norms for the vectors of a {@link Distribution} on one {@code Ceed}. Every call is
 * collective, and all ranks get bitwise equal results. Values travel through host memory. On one rank it holds nothing, and
 * costs nothing.
 */
public final class Halo implements AutoCloseable {
    private final Workspace workspace;
    private final HaloExchange exchange;

    Halo(Workspace workspace, Distribution distribution) {
        this.workspace = workspace;
        exchange = distribution.exchange(workspace);
    }

    /** The distribution that it was made for. */
    public Distribution distribution() {
        return exchange.distribution();
    }

    /** Replaces each shared entry by its sum over the ranks, as the output of an operator on a rank's own cells needs. */
    public void sum(CeedVector vector) {
        exchange.sum(vector);
    }

    /** Returns a map that applies each rank's local map, and then takes the {@link #sum}. */
    public LinearMap summed(LinearMap own) {
        return exchange.summed(own);
    }

    /**
     * As {@link #summed(LinearMap)}, but overlaps the communication with the work on interior cells.
     *
     * @param atInterface overwrites the output with the terms of the cells that have a shared node
     * @param addRest adds those of the other cells
     */
    public LinearMap summed(LinearMap atInterface, LinearMap addRest) {
        return exchange.summed(requireNonNull(atInterface, "atInterface"), requireNonNull(addRest, "addRest"));
    }

    /** The dot product of the whole vectors. */
    public double dot(CeedVector x, CeedVector y) {
        return exchange.dot(x, y);
    }

    /** A norm of the whole vector. */
    public double norm(CeedVector vector, Norm norm) {
        return exchange.norm(vector, norm);
    }

    /** Frees its vectors. */
    @Override
    public void close() {
        workspace.close();
    }

    @Override
    public String toString() {
        return "the halo of " + distribution();
    }
}
