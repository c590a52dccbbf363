package dev.jceed.internal.hip.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jceed.device.DeviceException;
import dev.jceed.internal.hip.compiler.Protocol.Reply;
import dev.jceed.internal.hip.compiler.Protocol.Request;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/**
 * One child, for one thread at a time. It has a deadline, at which it is killed: the time limit while it works, and the
 * idle time while it does not. No wait here heeds an interrupt, so an exchange is never left half done.
 */
final class CompilerProcess implements AutoCloseable {
    private static final int PRINTED_BYTES = 1500;
    private static final long EXIT_SECONDS = 5;

    private final Process process;
    private final DataOutputStream requests;
    private final DataInputStream replies;
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    /** Completes with true when the deadline passes, and with false when it is lifted. */
    private CompletableFuture<Boolean> deadline = CompletableFuture.completedFuture(false);

    private boolean greeted;

    private CompilerProcess(Process process) {
        this.process = process;
        this.requests = new DataOutputStream(process.getOutputStream());
        this.replies = new DataInputStream(process.getInputStream());
    }

    /** Linux kills the child when the thread that started it ends, so that is a thread that outlives it. */
    static CompilerProcess start(ProcessBuilder command) {
        CompletableFuture<CompilerProcess> started = new CompletableFuture<>();
        Thread.ofPlatform().daemon().name("jceed-hiprtc").start(() -> {
            try {
                CompilerProcess child = new CompilerProcess(command.start());
                started.complete(child);
                child.attend();
            } catch (IOException | RuntimeException | Error e) {
                started.completeExceptionally(e);
            }
        });
        try {
            return started.join();
        } catch (CompletionException e) {
            throw new DeviceException("The process that runs hipRTC cannot be started: " + e.getCause(), e);
        }
    }

    /** Drains the child's output, which would otherwise fill its pipe and stop it. */
    private void attend() {
        try (InputStream errors = process.getErrorStream()) {
            for (int next = errors.read(); next >= 0; next = errors.read()) {
                note(next);
            }
        } catch (IOException e) {
            kill();
        }
        process.onExit().join();
        ended.complete(true);
    }

    private void note(int next) {
        if (printed.size() < PRINTED_BYTES) {
            printed.write(next);
        }
    }

    /** Lifts the idle deadline, and says whether the child is still there to be used. */
    boolean resume() {
        return lift() && process.isAlive();
    }

    /** Gets the reply and lets the child idle, or throws and leaves no child. */
    Reply exchange(Request request, Duration limit, Duration idle) {
        killAfter(limit);
        try {
            if (!greeted) {
                Protocol.awaitGreeting(replies, this::note);
                greeted = true;
            }
            printed.reset();
            request.write(requests);
            Reply reply = Reply.read(replies);
            if (lift()) {
                killAfter(idle);
            }
            return reply;
        } catch (IOException e) {
            throw new DeviceException(lift() ? crashReport() : timeoutReport(limit), e);
        } finally {
            if (deadline.isDone()) {
                close();
            }
        }
    }

    private String crashReport() {
        String status = awaitEnd() ? "ended with status " + process.exitValue() : "stopped answering";
        return ("The process that runs hipRTC " + status + ". hipRTC crashes on an architecture that it does not know,"
                        + " and when libamd_comgr is missing.\n" + printed.toString(UTF_8))
                .strip();
    }

    private static String timeoutReport(Duration limit) {
        return "hipRTC did not finish in " + limit.toMillis() / 1000.0 + " s and was stopped. To allow it longer, set "
                + HiprtcCompiler.LIMIT_VARIABLE + " or the system property " + HiprtcCompiler.LIMIT_PROPERTY + ".";
    }

    private void killAfter(Duration delay) {
        deadline = new CompletableFuture<>();
        var _ = deadline.completeOnTimeout(true, delay.toMillis(), TimeUnit.MILLISECONDS)
                .thenAccept(passed -> {
                    if (passed) {
                        kill();
                    }
                });
    }

    /** False if the deadline has passed already. */
    private boolean lift() {
        deadline.complete(false);
        return !deadline.join();
    }

    /** A tool that the compiler started would hold the pipes open, so it goes too. */
    private void kill() {
        if (process.isAlive()) {
            List<ProcessHandle> tools = process.descendants().toList();
            process.toHandle().destroyForcibly();
            tools.forEach(ProcessHandle::destroyForcibly);
        }
    }

    private boolean awaitEnd() {
        return ended.copy()
                .completeOnTimeout(false, EXIT_SECONDS, TimeUnit.SECONDS)
                .join();
    }

    @Override
    public void close() {
        deadline.complete(false);
        kill();
        awaitEnd();
        // This closes our ends of the pipes.
        process.destroyForcibly();
    }
}
