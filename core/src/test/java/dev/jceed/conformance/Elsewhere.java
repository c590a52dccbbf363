package dev.jceed.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.jceed.testing.Platform;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Runs a part of a test on a new platform thread, or in a new JVM. */
final class Elsewhere {
    private static final long PATIENCE_SECONDS = 300;

    private Elsewhere() {}

    static CompletableFuture<Void> onAnotherThread(Runnable task) {
        return CompletableFuture.runAsync(task, Thread.ofPlatform().daemon()::start)
                .orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS);
    }

    /** What the task throws, or null. */
    static Throwable failureOnAnotherThread(Runnable task) {
        Throwable failure = catchThrowable(onAnotherThread(task)::join);
        return failure == null ? null : failure.getCause();
    }

    /** Runs a program, which fails by throwing, and passes on what it printed. */
    static String inAnotherJvm(Platform platform, Class<?> main, String... options) throws Exception {
        Path log = Files.createTempFile("jceed-test", ".log");
        Process process = new ProcessBuilder(platform.javaCommand(main, options))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            boolean ended = process.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS);
            String output = Files.readString(log);
            assertThat(ended && process.exitValue() == 0)
                    .as("%s succeeded, having printed:%n%s", main.getSimpleName(), output)
                    .isTrue();
            System.out.print(output);
            return output;
        } finally {
            process.destroyForcibly();
            Files.delete(log);
        }
    }
}
