package dev.jceed;

import dev.jceed.internal.backend.Storage;
import dev.jceed.internal.bridge.BridgeBuffer;
import dev.jceed.internal.bridge.BridgeStream;
import dev.jceed.internal.gpu.GpuStorage;
import dev.jceed.internal.lifetime.Lifetime;
import dev.jceed.internal.lifetime.Segments;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The views and the loan that a vector has open, and the calls that they allow. Used under the context's lock. */
final class VectorState {
    /** What a view or a loan is for. */
    enum Access {
        READ,
        WRITE,
        MODIFY;

        boolean reads() {
            return this != WRITE;
        }

        boolean writes() {
            return this != READ;
        }
    }

    final Lifetime life;
    final Storage storage;

    private final String lentMemory;
    private int readViews;
    private boolean writeView;

    private @Nullable Access loan;
    private @Nullable MemorySegment lentSegment;
    private @Nullable BridgeBuffer lentBuffer;
    private long lentAddress;

    /** The last lent memory that was longer than the vector, and its start, so that lending it again is free. */
    private MemorySegment longer = MemorySegment.NULL;

    private MemorySegment startOfLonger = MemorySegment.NULL;

    VectorState(Lifetime life, Storage storage) {
        this.life = life;
        this.storage = storage;
        lentMemory = "the memory lent to " + life;
        life.scope().onClose(this::releaseUnlessViewed);
        life.scope().onClose(this::forgetLender);
        life.scope().onClose(storage::awaitBeforeRelease);
    }

    /** A view that is the vector's own bytes outlives its closing. */
    private void releaseUnlessViewed() {
        if (!storage.isViewed()) {
            storage.release();
        }
    }

    /** As {@link #check}, once the vector is known to be open and of the same context as {@code user}. */
    void checkFor(Lifetime user, Access access) {
        life.checkUsableBy(user);
        check(access);
    }

    /** Throws unless the vector can be used in this way now. */
    void check(Access access) {
        if (writeView || (readViews > 0 && access.writes())) {
            throw conflict(access.writes() ? "written" : "read");
        }
        checkLender();
        if (access.writes() && loan == Access.READ) {
            throw new IllegalStateException(life + " cannot be written: it has borrowed its memory as an input");
        }
        if (access.reads() && !storage.isWritten()) {
            throw new IllegalStateException(life + " has no values: it was never written, or not since a loan began or"
                    + " ended; fill it, copy into it or apply an operator to it first");
        }
    }

    void checkLender() {
        if (lentSegment != null) {
            Segments.checkReadable(lentSegment, lentMemory);
        } else if (lentBuffer != null && lentBuffer.isClosed()) {
            throw new IllegalStateException(lentMemory + ", " + lentBuffer + ", is closed");
        }
    }

    /** Throws if the lent memory is alive, but out of this thread's reach. The right thread can then try again. */
    void checkLenderReachable() {
        if (isLenderAlive()) {
            checkLender();
        }
    }

    private boolean isLenderAlive() {
        return lentSegment != null ? lentSegment.scope().isAlive() : lentBuffer != null && !lentBuffer.isClosed();
    }

    void checkNoView(String action) {
        if (writeView || readViews > 0) {
            throw conflict(action);
        }
    }

    private IllegalStateException conflict(String action) {
        return new IllegalStateException(life + " cannot be " + action + " while a " + (writeView ? "write" : "read")
                + " view of it is open; close the view first");
    }

    void viewOpened(Access access, boolean inPlace) {
        writeView = access.writes();
        readViews += access.writes() ? 0 : 1;
        if (inPlace) {
            storage.viewOpened();
        }
    }

    void viewClosed(Access access, boolean inPlace) {
        writeView = false;
        readViews -= access.writes() ? 0 : 1;
        if (inPlace) {
            storage.viewClosed();
        }
        if (inPlace && life.isClosed()) {
            releaseUnlessViewed();
        }
    }

    /** Whether both are one vector, or reach the same bytes through a loan. */
    boolean overlaps(VectorState other) {
        if (equals(other)) {
            return true;
        }
        if ((loan == null && other.loan == null) || !hasBytes() || !other.hasBytes()) {
            return false;
        }
        long distance = other.address() - address();
        return distance < storage.bytes() && -distance < other.storage.bytes();
    }

    /** Memory that is gone overlaps nothing, although its address may be in use again. */
    private boolean hasBytes() {
        return storage.length() > 0 && !life.isClosed() && (loan == null || isLenderAlive());
    }

    /** Host and device addresses are one space on every platform that jceed runs on. */
    private long address() {
        return loan != null ? lentAddress : storage.ownAddress();
    }

    void borrow(MemorySegment memory, Access access) {
        if (!memory.isNative()) {
            throw new IllegalArgumentException(
                    lentMemory + " is on the Java heap, where it can move; allocate it from an"
                            + " Arena, or use copyFrom and copyTo");
        }
        if (access.writes()) {
            Segments.checkWritable(memory, lentMemory);
        } else {
            Segments.checkReadable(memory, lentMemory);
        }
        checkLendable(memory.address(), memory.byteSize());
        MemorySegment used = memory.byteSize() == storage.bytes() ? memory : startOf(memory);
        storage.borrow(used, access.reads());
        loan = access;
        lentSegment = used;
        lentAddress = used.address();
    }

    @SuppressWarnings("ReferenceEquality") // equal segments may belong to different arenas
    private MemorySegment startOf(MemorySegment memory) {
        if (memory != longer) {
            longer = memory;
            startOfLonger = memory.asSlice(0, storage.bytes());
        }
        return startOfLonger;
    }

    void borrow(BridgeBuffer buffer, BridgeStream stream, Access access) {
        stream.usedBy(life);
        long address = buffer.addressFor(life);
        checkLendable(address, buffer.bytes());
        ((GpuStorage) storage).borrow(address, stream, access.reads());
        buffer.loanBegan();
        loan = access;
        lentBuffer = buffer;
        lentAddress = address;
    }

    private void checkLendable(long address, long bytes) {
        checkNoView("lent memory");
        if (loan != null) {
            throw new IllegalStateException(life + " already has a loan; close that first");
        }
        if (bytes < storage.bytes()) {
            throw new IllegalArgumentException(lentMemory + " has " + bytes + " bytes, and needs " + storage.bytes());
        }
        if (address % Double.BYTES != 0) {
            throw new IllegalArgumentException(lentMemory + " is not aligned to 8 bytes");
        }
    }

    /** Memory that its owner has closed can show nobody a result, so its loan just ends. */
    void endLoan() {
        if (loan == null) {
            return;
        }
        checkNoView("given its own memory back");
        checkLenderReachable();
        boolean alive = isLenderAlive();
        forgetLender();
        storage.endLoan(alive);
    }

    private void forgetLender() {
        if (lentBuffer != null) {
            lentBuffer.loanEnded();
        }
        loan = null;
        lentSegment = null;
        lentBuffer = null;
    }
}
