package dev.jceed.testing.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jceed.testing.runner.CaseResult.Status;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Stream;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * A JVM that runs tests. Each line of its input is a batch of unique identifiers, with tabs between them. It answers with a
 * marked line for each case and one for the batch's end, among whatever the tests print.
 */
final class WorkerMain implements TestExecutionListener {
    static final String RESULT = "\u0001result ";
    static final String BATCH_END = "\u0001end";

    private record Started(String name, long nanos) {}

    /** Kept, since a test may replace {@code System.out}. */
    private final PrintStream out = System.out;

    /** The engine, class, method and case that are running. */
    private final Deque<Started> running = new ArrayDeque<>();

    public static void main(String[] arguments) throws IOException {
        WorkerMain worker = new WorkerMain();
        try (LauncherSession session = LauncherFactory.openSession();
                BufferedReader batches = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
            for (String batch = batches.readLine(); batch != null; batch = batches.readLine()) {
                var request = LauncherDiscoveryRequestBuilder.request()
                        .selectors(Stream.of(batch.split("\t", -1))
                                .map(DiscoverySelectors::selectUniqueId)
                                .toList())
                        .build();
                session.getLauncher().execute(request, worker);
                worker.out.println(BATCH_END);
            }
        }
        // A test may have left a thread running.
        System.exit(0);
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        running.push(new Started(nameOf(test), System.nanoTime()));
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        report(new CaseResult(Status.SKIPPED, nameOf(test), 0, String.valueOf(reason)));
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        Started started = running.pop();
        double seconds = (System.nanoTime() - started.nanos) * 1e-9;
        Throwable cause = result.getThrowable().orElseGet(() -> new AssertionError("no cause was given"));
        switch (result.getStatus()) {
            case FAILED -> report(new CaseResult(Status.FAILED, started.name, seconds, stackTrace(cause)));
            case ABORTED ->
                report(new CaseResult(Status.SKIPPED, started.name, seconds, String.valueOf(cause.getMessage())));
            case SUCCESSFUL -> {
                if (test.isTest()) {
                    report(new CaseResult(Status.PASSED, started.name, seconds, ""));
                }
            }
        }
    }

    /** The class, the method and the case, without the engine. */
    private String nameOf(TestIdentifier test) {
        return (running.size() > 1 ? running.element().name + " > " : "") + test.getDisplayName();
    }

    private void report(CaseResult result) {
        out.println(RESULT + result.encode());
    }

    private static String stackTrace(Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        return trace.toString().replaceAll("(?m)^\\s+at (org\\.junit|net\\.jqwik|java\\.base)[./].*\\R", "");
    }
}
