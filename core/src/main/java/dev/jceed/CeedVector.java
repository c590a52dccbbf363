package dev.jceed;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.jceed.VectorState.Access;
import dev.jceed.device.DeviceBuffer;
import dev.jceed.device.DeviceStream;
import dev.jceed.internal.backend.Storage;
import dev.jceed.internal.bridge.BridgeBuffer;
import dev.jceed.internal.bridge.BridgeStream;
import dev.jceed.internal.lifetime.Lifetime;
import dev.jceed.internal.lifetime.Segments;
import dev.jceed.internal.model.ElementMap;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * A vector of doubles where a {@link Ceed}'s operators can reach it. A new one has no values, and reading it throws.
 *
 * <p>The host gets at it by a copy, a {@link View} or a {@link Loan}. Each waits for the queued work on this vector
 * alone. Reading the output of failed work, or anything computed from it, throws the first cause.
 *
 * <p>A call on a closed vector, or one that conflicts with an open view, throws {@link IllegalStateException} and
 * changes nothing. There may be many read views, or one that writes.
 */
public final class CeedVector implements AutoCloseable {
    private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

    private final Lifetime life;
    private final Storage storage;
    private final VectorState state;
    private final Loan loan;

    CeedVector(Lifetime life, Storage storage) {
        this.life = life;
        this.storage = storage;
        state = new VectorState(life, storage);
        loan = new Loan(state);
    }

    VectorState state() {
        return state;
    }

    /** The number of entries. */
    public long length() {
        return storage.length();
    }

    /** Sets every entry. On a GPU this is queued. */
    public void fill(double value) {
        life.enter();
        try {
            state.check(Access.WRITE);
            storage.fill(value);
        } finally {
            life.exit();
        }
    }

    /**
     * Replaces the values by a copy of the array's.
     *
     * @throws IllegalArgumentException if the lengths differ
     */
    public void copyFrom(double[] source) {
        copyFrom(MemorySegment.ofArray(source));
    }

    /** As {@link #copyFrom(double[])}, from a segment on or off the heap. */
    public void copyFrom(MemorySegment source) {
        life.run(() -> {
            Segments.checkReadable(source, "the source of a copy");
            checkSameLength(source);
            state.check(Access.WRITE);
            storage.copyFrom(source);
        });
    }

    /**
     * Copies the values into the array.
     *
     * @throws IllegalArgumentException if the lengths differ
     */
    public void copyTo(double[] target) {
        copyTo(MemorySegment.ofArray(target));
    }

    /** As {@link #copyTo(double[])}, into a segment on or off the heap. */
    public void copyTo(MemorySegment target) {
        life.run(() -> {
            Segments.checkWritable(target, "the target of a copy");
            checkSameLength(target);
            state.check(Access.READ);
            storage.copyTo(target);
        });
    }

    private void checkSameLength(MemorySegment segment) {
        long bytes = segment.byteSize();
        if (bytes != storage.bytes()) {
            String size = bytes % Double.BYTES == 0 ? bytes / Double.BYTES + " entries" : bytes + " bytes";
            throw new IllegalArgumentException("cannot copy between " + size + " and " + life);
        }
    }

    /**
     * A copy of the values.
     *
     * @throws IllegalStateException if they are too many for an array
     */
    public double[] toArray() {
        if (length() > MAX_ARRAY_LENGTH) {
            throw new IllegalStateException(life + " is too long for an array; use read()");
        }
        double[] values = new double[(int) length()];
        copyTo(values);
        return values;
    }

    /**
     * Replaces the values by data given as {@code [element][component][point]}, whatever order the backend keeps.
     *
     * @throws IllegalArgumentException unless the restriction is {@link Restriction#pointData} and the sizes agree
     */
    public void writePointData(Restriction points, double[] source) {
        checkPointData(points);
        copyFrom(source);
    }

    /** The inverse of {@link #writePointData}. */
    public double[] readPointData(Restriction points) {
        checkPointData(points);
        return toArray();
    }

    private void checkPointData(Restriction points) {
        if (!(points.map() instanceof ElementMap.PointData) || points.length() != length()) {
            throw new IllegalArgumentException(life + " does not hold point data of the " + points);
        }
    }

    /** Opens a read-only view, once the queued work that writes the vector has run. */
    public View read() {
        return life.call(() -> new View(state, Access.READ));
    }

    /** Opens a view that starts as zeros and replaces the values, once the queued work that uses them has run. */
    public View write() {
        return life.call(() -> new View(state, Access.WRITE));
    }

    /** Opens a view that starts as the values and replaces them, once the queued work that uses them has run. */
    public View modify() {
        return life.call(() -> new View(state, Access.MODIFY));
    }

    /**
     * Makes the start of the caller's memory the vector's values, to be read only.
     *
     * @throws IllegalArgumentException unless the memory is off the heap, aligned to 8 bytes and long enough
     * @throws IllegalStateException if the vector has a loan or a view, or the memory is closed or another thread's
     */
    public Loan borrowInput(MemorySegment memory) {
        return borrow(memory, Access.READ);
    }

    /** As {@link #borrowInput(MemorySegment)}, for memory that gets what is written. The vector starts with no values. */
    public Loan borrowOutput(MemorySegment memory) {
        return borrow(memory, Access.WRITE);
    }

    /** As {@link #borrowInput(MemorySegment)}, for memory that gives the values and gets what is written. */
    public Loan borrow(MemorySegment memory) {
        return borrow(memory, Access.MODIFY);
    }

    private Loan borrow(MemorySegment memory, Access access) {
        life.enter();
        try {
            state.borrow(memory, access);
            return loan;
        } finally {
            life.exit();
        }
    }

    /**
     * Makes the start of device memory the vector's values, in place, to be read only. Work on the vector waits for
     * what the owner's stream holds now, and when the loan ends that stream waits for it in turn. The host waits for
     * neither, but for physics that can fail: the loan's end then waits to learn whether it did.
     *
     * @throws IllegalArgumentException unless both are this {@code Ceed}'s, and the memory is aligned and long enough
     */
    public Loan borrowInput(DeviceBuffer memory, DeviceStream owner) {
        return borrow(memory, owner, Access.READ);
    }

    /** As {@link #borrowInput(DeviceBuffer, DeviceStream)}, to be written. The vector starts with no values. */
    public Loan borrowOutput(DeviceBuffer memory, DeviceStream owner) {
        return borrow(memory, owner, Access.WRITE);
    }

    /** As {@link #borrowInput(DeviceBuffer, DeviceStream)}, to be read and written. */
    public Loan borrow(DeviceBuffer memory, DeviceStream owner) {
        return borrow(memory, owner, Access.MODIFY);
    }

    private Loan borrow(DeviceBuffer memory, DeviceStream owner, Access access) {
        life.enter();
        try {
            state.borrow((BridgeBuffer) memory, (BridgeStream) owner, access);
            return loan;
        } finally {
            life.exit();
        }
    }

    /**
     * Waits for the queued work that uses the vector, and frees it. An open loan ends with no delivery: closing never
     * touches lent memory.
     *
     * @throws IllegalStateException if a view is open; the vector then stays open
     * @throws PhysicsException if its values come from a failure that nobody has seen
     */
    @Override
    public void close() {
        life.enterEvenIfClosed();
        try {
            if (!life.isClosed()) {
                state.checkNoView("closed");
            }
            life.close();
        } finally {
            life.exit();
        }
    }

    @Override
    public String toString() {
        return life.toString();
    }

    /**
     * A vector's values in host memory, for any thread, until the view closes. With unified memory they are the very
     * bytes that kernels use, and otherwise a copy. A view outlives the closing of its vector's arena or {@code Ceed}.
     */
    public static final class View implements AutoCloseable {
        private final VectorState vector;
        private final Access access;
        private final Arena arena;
        private final boolean inPlace;
        private final MemorySegment segment;

        @SuppressWarnings("restricted")
        private View(VectorState vector, Access access) {
            this.vector = vector;
            this.access = access;
            Storage storage = vector.storage;
            vector.check(access);
            if (access.reads()) {
                storage.awaitValues();
            }
            if (access.writes()) {
                storage.awaitUsers();
            }
            // Lent memory is never viewed in place, since its owner could close it under the view.
            MemorySegment own = storage.ownHostMemory();
            inPlace = own != null;
            arena = Arena.ofShared();
            MemorySegment memory;
            try {
                memory = own != null ? own.reinterpret(arena, null) : arena.allocate(JAVA_DOUBLE, storage.length());
                if (inPlace && !access.reads()) {
                    memory.fill((byte) 0);
                } else if (!inPlace && access.reads()) {
                    storage.copyTo(memory);
                }
            } catch (RuntimeException | Error e) {
                arena.close();
                throw e;
            }
            segment = access.writes() ? memory : memory.asReadOnly();
            vector.viewOpened(access, inPlace);
        }

        /** The number of entries. */
        public long length() {
            return vector.storage.length();
        }

        /**
         * One entry.
         *
         * @throws IndexOutOfBoundsException if there is no such entry
         * @throws IllegalStateException if the view is closed
         */
        public double get(long index) {
            return segment().getAtIndex(JAVA_DOUBLE, Objects.checkIndex(index, length()));
        }

        /**
         * Sets one entry.
         *
         * @throws IllegalStateException if the view is closed, or is a read view
         */
        public void set(long index, double value) {
            if (!access.writes()) {
                throw new IllegalStateException(
                        "this view of " + vector.life + " is read-only; use write() or modify()");
            }
            segment().setAtIndex(JAVA_DOUBLE, Objects.checkIndex(index, length()), value);
        }

        /** The entries as a segment, which dies with the view. That of a read view is read-only. */
        public MemorySegment segment() {
            if (!segment.scope().isAlive()) {
                throw new IllegalStateException("this view of " + vector.life + " is closed");
            }
            return segment;
        }

        /**
         * Hands what was written to the vector, and ends the view. Does nothing the second time.
         *
         * @throws IllegalStateException if that goes to lent memory which is another thread's, and the view then stays
         *     open; or to lent memory which has been closed
         */
        @Override
        public void close() {
            vector.life.enterEvenIfClosed();
            try {
                if (segment.scope().isAlive()) {
                    end();
                }
            } finally {
                vector.life.exit();
            }
        }

        private void end() {
            boolean delivers = access.writes() && !vector.life.isClosed();
            if (delivers) {
                vector.checkLenderReachable();
            }
            try {
                if (delivers && inPlace) {
                    vector.storage.markWritten(null);
                } else if (delivers) {
                    vector.checkLender();
                    vector.storage.copyFrom(segment);
                }
            } finally {
                arena.close();
                vector.viewClosed(access, inPlace);
            }
        }
    }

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
    public static final class Loan implements AutoCloseable {
        private final VectorState vector;

        private Loan(VectorState vector) {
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
            vector.life.enterEvenIfClosed();
            try {
                vector.endLoan();
            } finally {
                vector.life.exit();
            }
        }
    }
}
