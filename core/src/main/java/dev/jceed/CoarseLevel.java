package dev.jceed;

import dev.jceed.internal.derived.CoarseLevelBuilder;
import dev.jceed.internal.lifetime.Lifetime;

/** An operator on a coarser space, and the transfers between that and the finer one, from {@link Operator#coarsen}. */
public final class CoarseLevel implements AutoCloseable {
    private final Lifetime life;
    private final Operator coarse;
    private final Operator prolongation;
    private final Operator restriction;

    CoarseLevel(Lifetime life, CoarseLevelBuilder.Operators operators) {
        this.life = life;
        coarse = new Operator(operators.coarse());
        prolongation = new Operator(operators.prolongation());
        restriction = new Operator(operators.restriction());
    }

    /**
     * The same physics at the same points, with the coarse space for every active field. It shares the fine operator's
     * parameters and passive inputs, needs that operator to stay open, and writes no passive output.
     */
    public Operator coarse() {
        return coarse;
    }

    /** Interpolates a coarse vector to the fine nodes. */
    public Operator prolongation() {
        return prolongation;
    }

    /** The transpose of the prolongation. */
    public Operator restriction() {
        return restriction;
    }

    /** Closes the three operators. */
    @Override
    public void close() {
        life.close();
    }

    @Override
    public String toString() {
        return life.toString();
    }
}
