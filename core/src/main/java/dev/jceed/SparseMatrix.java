package dev.jceed;

import dev.jceed.internal.backend.Algebra;
import dev.jceed.internal.backend.Backend;
import dev.jceed.internal.backend.Storage;
import dev.jceed.internal.backend.VectorLoops;
import dev.jceed.internal.lifetime.Lifetime;
import dev.jceed.internal.loop.CompressedRows;
import dev.jceed.internal.loop.Ints;
import dev.jceed.internal.loop.Loop;
import dev.jceed.internal.vector.VectorState;
import dev.jceed.internal.vector.VectorState.Access;
import java.util.List;

/**
 * A matrix in compressed rows, from {@link Ceed#matrix}. It does not own the vector of its values, which each product
 * reads afresh.
 *
 * <p>On a GPU a product is queued. It has the same bits on every run. It throws, and changes nothing, where an {@link
 * Operator}'s apply would.
 */
public final class SparseMatrix implements AutoCloseable {
    private final Lifetime life;
    private final Algebra algebra;
    private final Ints starts;
    private final Ints columns;
    private final int columnCount;
    private final VectorState values;

    SparseMatrix(Lifetime life, Backend backend, CompressedRows rows, int columnCount, VectorState values) {
        this.life = life;
        algebra = backend.algebra();
        this.values = values;
        this.columnCount = columnCount;
        starts = rows.starts();
        columns = rows.columns();
        checkFits("values", values, columns.length());
    }

    /** Overwrites the output with the product. */
    public void apply(CeedVector input, CeedVector output) {
        multiply(input.state, output.state, Access.WRITE);
    }

    /** Sums the product into the output. */
    public void add(CeedVector input, CeedVector output) {
        multiply(input.state, output.state, Access.MODIFY);
    }

    private void multiply(VectorState input, VectorState output, Access access) {
        life.run(() -> {
            checkFits("input", input, columnCount);
            checkFits("output", output, starts.length() - 1);
            values.checkFor(life, Access.READ);
            input.check(Access.READ);
            output.check(access);
            if (output.overlaps(input) || output.overlaps(values)) {
                throw new IllegalArgumentException("the output of " + life + ", " + output.life + ", overlaps its "
                        + (output.overlaps(input) ? "input" : "values"));
            }
            Loop.SegmentTerm term = VectorLoops.multiply(values.storage.entries, columns, input.storage.entries);
            List<Storage> written = List.of(output.storage);
            algebra.submit(
                    List.of(values.storage, input.storage),
                    access.reads() ? List.of() : written,
                    access.reads() ? written : List.of(),
                    loops -> loops.sumSegments(starts, columns.length(), term, output.storage.entries, access.reads()));
        });
    }

    private void checkFits(String role, VectorState vector, int length) {
        vector.life.checkUsableBy(life);
        if (vector.storage.length() != length) {
            throw new IllegalArgumentException(
                    "the " + role + " of " + life + " must have " + length + " entries, unlike " + vector.life);
        }
    }

    /** Waits for the queued products, and frees the pattern. */
    @Override
    public void close() {
        life.close();
    }

    @Override
    public String toString() {
        return life.toString();
    }
}
