package dev.jceed.internal.bridge;

import dev.jceed.device.DeviceBuffer;
import dev.jceed.internal.gpu.GpuBackend;
import dev.jceed.internal.lifetime.Lifetime;
import dev.jceed.internal.lifetime.Segments;
import java.lang.foreign.MemorySegment;

/** A buffer of the bridge, allocated or wrapped. */
public final class BridgeBuffer extends BridgeObject implements DeviceBuffer {
    private final long address;
    private final long bytes;
    private final StreamUses uses = new StreamUses();

    private int openLoans;

    /** The newest ticket of the context's queue when a loan last ended. */
    private long lastLoanTicket;

    BridgeBuffer(GpuBackend backend, Lifetime life, long address, long bytes) {
        super(backend, life);
        this.address = address;
        this.bytes = bytes;
        life.scope().onClose(uses::await);
        life.scope().onClose(this::awaitLoans);
    }

    /** Returns the address for a kernel argument, and notes that the stream uses the buffer. */
    long usedBy(Lifetime user, BridgeStream stream) {
        life.checkUsableBy(user);
        uses.add(stream);
        return address;
    }

    /** The address, for a vector that is about to borrow the buffer. */
    public long addressFor(Lifetime vector) {
        life.checkUsableBy(vector);
        return address;
    }

    public void loanBegan() {
        openLoans++;
    }

    public void loanEnded() {
        openLoans--;
        lastLoanTicket = backend.queue.issued();
    }

    /** The caller holds the context's lock. */
    public boolean isClosed() {
        return life.isClosed();
    }

    private void awaitLoans() {
        backend.queue.awaitBeforeRelease(openLoans > 0 ? backend.queue.issued() : lastLoanTicket);
    }

    @Override
    public long bytes() {
        return bytes;
    }

    @Override
    public long address() {
        return life.call(() -> address);
    }

    @Override
    public void copyFrom(MemorySegment source) {
        Segments.checkReadable(source, "the source of a copy");
        copy(source, () -> backend.transfers.upload(address, source));
    }

    @Override
    public void copyTo(MemorySegment target) {
        Segments.checkWritable(target, "the target of a copy");
        copy(target, () -> backend.transfers.download(target, address));
    }

    private void copy(MemorySegment segment, Runnable transfer) {
        if (segment.byteSize() > bytes) {
            throw new IllegalArgumentException(
                    "cannot copy " + segment.byteSize() + " bytes: " + life + " has " + bytes);
        }
        life.run(() -> {
            life.checkNotRecording("a copy with");
            awaitLoans();
            uses.await();
            transfer.run();
        });
    }
}
