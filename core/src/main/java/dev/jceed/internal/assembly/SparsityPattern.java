package dev.jceed.internal.assembly;

import dev.jceed.internal.lifetime.Lifetime;
import dev.jceed.internal.loop.CompressedRows;
import dev.jceed.internal.loop.Loops;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Compressed rows that stay where they were made. Those of an operator on a device come to the host when they are first
 * read there: by a copy, or by finding them again if the operator has closed. So closing copies nothing.
 */
public final class SparsityPattern {
    /** The operator that holds the rows on a device, and how the host finds them without it. */
    record Source(Lifetime operator, Supplier<CompressedRows> finder) {}

    private final CompressedRows rows;
    private final int columnCount;
    private final @Nullable Source source;
    private volatile @Nullable CompressedRows onHost;

    /** Keeps the rows unchecked. On a device, the caller keeps them open for as long as anything uses this pattern. */
    public SparsityPattern(CompressedRows rows, int columnCount) {
        this(rows, columnCount, null);
    }

    /** With a source, the rows lie on a device until its operator closes. */
    SparsityPattern(CompressedRows rows, int columnCount, @Nullable Source source) {
        this.rows = rows;
        this.columnCount = columnCount;
        this.source = source;
    }

    public int rowCount() {
        return rows.starts().length() - 1;
    }

    public int columnCount() {
        return columnCount;
    }

    public int size() {
        return rows.columns().length();
    }

    /** The rows on the host. Threads that ask at once may each make them. */
    public CompressedRows onHost() {
        CompressedRows known = onHost;
        if (known == null) {
            CompressedRows copy = copyTo(Loops.host());
            known = copy != null ? copy : source == null ? rows.placedIn(Loops.host()) : source.finder.get();
            onHost = known;
        }
        return known;
    }

    /**
     * How to get the rows for some loops of a {@code Ceed}, so that they last as long as those. Call this without that
     * {@code Ceed}'s lock, since it may take another's.
     */
    public Function<Loops, CompressedRows> placementFor(Lifetime ceed) {
        if (source == null) {
            return rows::placedIn;
        }
        if (!source.operator.root().equals(ceed)) {
            return onHost()::placedIn;
        }
        return loops -> {
            CompressedRows copy = loops.isDevice() ? copyTo(loops) : null;
            return copy != null ? copy : onHost().placedIn(loops);
        };
    }

    /** Null unless an operator that is open holds the rows. */
    private @Nullable CompressedRows copyTo(Loops loops) {
        if (source == null) {
            return null;
        }
        source.operator.enterEvenIfClosed();
        try {
            if (source.operator.isClosed()) {
                return null;
            }
            return loops.isDevice()
                    ? new CompressedRows(loops.copyOf(rows.starts()), loops.copyOf(rows.columns()))
                    : rows.placedIn(loops);
        } finally {
            source.operator.exit();
        }
    }
}
