package dev.jceed.testing.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.stream.Collectors.joining;

import dev.jceed.testing.runner.CaseResult.Status;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A {@link WorkerMain} as the runner sees it. It has this JVM's options and class path, and a suite's platform. */
final class WorkerProcess implements AutoCloseable {
    /** A batch that takes longer counts as hung, and its JVM is killed. */
    private static final long LIMIT_MINUTES = 20;

    private final Process process;
    private final Suite suite;
    private final Consumer<CaseResult> results;

    /** What was printed since the last result. */
    private final StringBuilder output = new StringBuilder();

    private boolean died;

    WorkerProcess(Suite suite, Consumer<CaseResult> results) {
        this.suite = suite;
        this.results = results;
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(suite.jvmOptions());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), WorkerMain.class.getName()));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().putAll(suite.variables());
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Runs a batch. If the JVM dies, that is a failure of the batch, and the worker is of no more use. */
    boolean run(List<TestUnit> batch) {
        try {
            Writer input = process.outputWriter(UTF_8);
            input.write(batch.stream().map(TestUnit::id).collect(joining("\t", "", "\n")));
            input.flush();
        } catch (IOException e) {
            output.append(e).append('\n');
        }
        CompletableFuture<Void> watchdog = CompletableFuture.runAsync(
                process.toHandle()::destroyForcibly, CompletableFuture.delayedExecutor(LIMIT_MINUTES, MINUTES));
        boolean ended = readResults();
        watchdog.cancel(false);
        if (!ended) {
            died = true;
            fail(batch.getFirst().id());
        }
        return !died;
    }

    /** Returns true at the end of a batch, and false at the end of the worker's output. */
    private boolean readResults() {
        try {
            for (String line; (line = process.inputReader(UTF_8).readLine()) != null; ) {
                int mark = line.indexOf(WorkerMain.RESULT);
                if (mark >= 0) {
                    output.append(line, 0, mark);
                    results.accept(CaseResult.decode(line.substring(mark + WorkerMain.RESULT.length()))
                            .withOutput(output));
                    output.setLength(0);
                } else if (line.endsWith(WorkerMain.BATCH_END)) {
                    return true;
                } else {
                    output.append(line).append('\n');
                }
            }
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void fail(String name) {
        String detail = "The JVM ended with status " + process.onExit().join().exitValue()
                + ". It crashed, or was killed after " + LIMIT_MINUTES + " minutes.\n";
        results.accept(new CaseResult(Status.FAILED, name, 0, detail).withOutput(output));
    }

    /** Lets the JVM end. A crash on its way out is a failure too. */
    @Override
    public void close() throws IOException {
        if (!died) {
            process.outputWriter(UTF_8).close();
            readResults();
            if (process.onExit().join().exitValue() != 0) {
                fail("the end of a JVM for " + suite.name());
            }
        }
    }
}
