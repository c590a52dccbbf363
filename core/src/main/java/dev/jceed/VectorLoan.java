package dev.jceed;

import dev.jceed.internal.vector.VectorState;

/**
 * The time for which a vector stands for its caller's memory. The owner leaves the memory alone meanwhile, and has
 * the result once the loan is closed. The vector's earlier values are lost, and afterwards it has none.
 *
 * <p>With unified memory, kernels use lent host memory in place: a call that uses it returns when they are done, and
 * until then the memory cannot be closed. Otherwise it is copied when the loan begins and ends. Every call checks
 * that it is still alive and open to the calling thread.
 *
 * <p>So that a loan allocates nothing, a vector has one such object, which stands for its present loan.
 */
public final class VectorLoan implements AutoCloseable {
    private final VectorState vector;

    VectorLoan(VectorState vector) {
        this.vector = vector;
    }

    /**
     * Delivers what was written, and ends the loan. Does nothing if there is no loan, and delivers nothing to memory
     * that has been closed.
     *
     * @throws IllegalStateException if a view is open, or the memory is another thread's; the loan then goes on
     * @throws PhysicsException if what was written comes from a failure; the loan has then ended
     */
    @Override
    public void close() {
        try (var _ = vector.life.enterEvenIfClosed()) {
            vector.endLoan();
        }
    }

    @Override
    public String toString() {
        return "the loan to " + vector.life;
    }
}
