package dev.jceed.internal.cache;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One process's turn to compile a kernel, while the others wait for its file. The system frees the lock of a process that
 * dies. Nothing but time depends on it, so a process that cannot have the lock goes on without.
 */
record CompilationLock(@Nullable Path file, @Nullable FileChannel channel) implements AutoCloseable {
    static final CompilationLock NONE = new CompilationLock(null, null);

    private static final long POLL_NANOS = 5_000_000;

    /** Polls, because a blocking lock has no time limit, and an interrupt would end it. */
    static CompilationLock acquire(Path file, Duration patience) throws IOException {
        FileChannel channel = FileChannel.open(file, Set.of(CREATE, WRITE, NOFOLLOW_LINKS), DiskStore.OWNER_ONLY);
        boolean interrupted = false;
        long start = System.nanoTime();
        try {
            while (isTaken(channel) && System.nanoTime() - start < patience.toNanos()) {
                interrupted |= Thread.interrupted();
                LockSupport.parkNanos(POLL_NANOS);
            }
            return new CompilationLock(file, channel);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static boolean isTaken(FileChannel channel) {
        try {
            return channel.tryLock() == null;
        } catch (OverlappingFileLockException _) {
            return true;
        } catch (IOException _) {
            // Some parallel file systems have no locks.
            return false;
        }
    }

    @Override
    public void close() {
        if (file == null || channel == null) {
            return;
        }
        DiskStore.discard(file);
        try {
            channel.close();
        } catch (IOException e) {
            DiskStore.log().log(Level.DEBUG, "A kernel's lock was not closed", e);
        }
    }
}
