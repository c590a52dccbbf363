package dev.jceed.internal.cpu;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.jceed.internal.backend.Storage;
import dev.jceed.internal.lifetime.Pin;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A vector in off-heap memory. Lent memory is used in place. */
public final class HostStorage extends Storage {
    private final MemorySegment own;
    private final Runnable release;
    private @Nullable MemorySegment lent;

    HostStorage(MemorySegment own, Runnable release) {
        super(own.byteSize() / Double.BYTES);
        this.own = own;
        this.release = release;
    }

    public static MemorySegment memoryOf(Storage vector) {
        return ((HostStorage) vector).memory();
    }

    /** Adds whatever memory the vectors have borrowed to the pin. */
    public static void pinLoans(Pin pin, Storage... vectors) {
        for (Storage vector : vectors) {
            MemorySegment memory = ((HostStorage) vector).lent;
            if (memory != null) {
                pin.add(memory);
            }
        }
    }

    private MemorySegment memory() {
        return lent == null ? own : lent;
    }

    @Override
    protected void awaitWriters() {}

    @Override
    public void awaitUsers() {}

    @Override
    public void settle() {}

    @Override
    public long ownAddress() {
        return own.address();
    }

    @Override
    public @Nullable MemorySegment ownHostMemory() {
        return lent == null ? own : null;
    }

    @Override
    public void fill(double value) {
        MemorySegment memory = memory();
        for (long i = 0; i < length(); i++) {
            memory.setAtIndex(JAVA_DOUBLE, i, value);
        }
        markWritten(null);
    }

    @Override
    public void copyFrom(MemorySegment source) {
        MemorySegment.copy(source, 0, memory(), 0, bytes());
        markWritten(null);
    }

    @Override
    public void copyTo(MemorySegment target) {
        awaitValues();
        MemorySegment.copy(memory(), 0, target, 0, bytes());
    }

    @Override
    public void borrow(MemorySegment memory, boolean hasValues) {
        lent = memory;
        reset(hasValues);
    }

    @Override
    public void endLoan(boolean deliver) {
        try {
            if (deliver) {
                awaitValues();
            }
        } finally {
            lent = null;
            reset(false);
        }
    }

    @Override
    public void release() {
        release.run();
    }
}
