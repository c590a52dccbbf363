package dev.jceed.internal.fem.ranks;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jceed.internal.bindings.mpi.Mpi;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A duplicate of a communicator, which isolates its messages. No call blocks, and each one's status is checked. */
final class MpiChannel {
    private final Mpi mpi;
    private final long handle;
    private final MemorySegment answer = Arena.global().allocate(JAVA_LONG);
    private final int rank;
    private final int size;

    MpiChannel(Mpi mpi, long original) {
        this.mpi = mpi;
        check(mpi, "MPI_Comm_dup", mpi.duplicate(original, answer));
        handle = mpi.communicator(answer);
        check(mpi, "MPI_Comm_set_errhandler", mpi.returnErrors(handle));
        rank = answerOf("MPI_Comm_rank", mpi.rank(handle, answer));
        size = answerOf("MPI_Comm_size", mpi.size(handle, answer));
    }

    static void check(Mpi mpi, String call, int status) {
        if (status == 0) {
            return;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(Mpi.ERROR_STRING_BYTES);
            boolean known = mpi.errorString(status, text, arena.allocate(JAVA_INT)) == 0;
            throw new IllegalStateException(call + " failed: " + (known ? text.getString(0) : "status " + status));
        }
    }

    private int answerOf(String call, int status) {
        check(mpi, call, status);
        return answer.get(JAVA_INT, 0);
    }

    int rank() {
        return rank;
    }

    int size() {
        return size;
    }

    void send(MemorySegment bytes, int peer, MemorySegment request) {
        check(mpi, "MPI_Isend", mpi.send(bytes, peer, handle, request));
    }

    void receive(MemorySegment bytes, int peer, MemorySegment request) {
        check(mpi, "MPI_Irecv", mpi.receive(bytes, peer, handle, request));
    }

    boolean hasMessageFrom(int peer) {
        return answerOf("MPI_Iprobe", mpi.probe(peer, handle, answer)) != 0;
    }

    void reduce(MemorySegment in, MemorySegment out, int count, Mpi.Fold fold, MemorySegment request) {
        check(mpi, "MPI_Iallreduce", mpi.reduce(in, out, count, fold, handle, request));
    }

    void allToAll(MemorySegment in, MemorySegment out, MemorySegment request) {
        check(mpi, "MPI_Ialltoall", mpi.allToAll(in, out, handle, request));
    }

    /** MPI_Test, which also makes progress on all other requests. Once true, it stays true. */
    boolean isDone(MemorySegment request) {
        return answerOf("MPI_Test", mpi.test(request, answer)) != 0;
    }
}
