package dev.jceed.testing.runner;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Shares the suites of one stage among a number of JVMs at a time. A JVM takes whole classes while there are any, since a
 * class's methods share kernels and compiled code, and then helps with the class that has most left.
 */
final class Scheduler {
    private final List<Backlog> backlogs = new ArrayList<>();
    private final Summary summary;

    Scheduler(List<Suite> suites, List<TestUnit> tests, Summary summary) {
        this.summary = summary;
        suites.forEach(suite -> backlogs.add(new Backlog(suite, tests)));
    }

    void run(int jobs) throws InterruptedException, ExecutionException {
        try (ExecutorService threads = Executors.newFixedThreadPool(jobs)) {
            for (Future<Void> job : threads.invokeAll(Collections.<Callable<Void>>nCopies(jobs, this::work))) {
                job.get();
            }
        }
    }

    private Void work() throws IOException {
        for (Optional<Backlog> next = join(); next.isPresent(); next = join()) {
            Backlog backlog = next.get();
            try (WorkerProcess worker =
                    new WorkerProcess(backlog.suite, result -> summary.add(backlog.suite, result))) {
                Deque<List<TestUnit>> batches = new ArrayDeque<>();
                while (true) {
                    List<TestUnit> batch;
                    synchronized (this) {
                        batches = batches.isEmpty() ? backlog.nextClass() : batches;
                        batch = batches.poll();
                    }
                    if (batch == null || !worker.run(batch)) {
                        break;
                    }
                }
            } finally {
                leave(backlog);
            }
        }
        return null;
    }

    /** Picks a suite that no JVM is working on if there is one, since each new JVM must warm up. The longest goes first. */
    private synchronized Optional<Backlog> join() {
        Optional<Backlog> chosen = backlogs.stream()
                .filter(backlog -> backlog.remaining() > 0)
                .max(Comparator.comparing((Backlog backlog) -> backlog.workers == 0)
                        .thenComparingDouble(backlog -> backlog.remaining() / (backlog.workers + 1.0)));
        chosen.ifPresent(backlog -> backlog.workers++);
        return chosen;
    }

    private synchronized void leave(Backlog backlog) {
        backlog.workers--;
    }

    /** What is left of a suite: for each class, its batches of methods. The scheduler's lock guards it. */
    private static final class Backlog {
        final Suite suite;
        final List<Deque<List<TestUnit>>> classes = new ArrayList<>();
        int started;
        int workers;

        Backlog(Suite suite, List<TestUnit> tests) {
            this.suite = suite;
            tests.stream()
                    .filter(suite.selection())
                    .collect(groupingBy(TestUnit::className, LinkedHashMap::new, toList()))
                    .values()
                    .forEach(methods -> classes.add(new ArrayDeque<>(
                            methods.getFirst().sharesFixture()
                                    ? List.of(methods)
                                    : methods.stream().map(List::of).toList())));
        }

        int remaining() {
            return classes.stream().mapToInt(Deque::size).sum();
        }

        Deque<List<TestUnit>> nextClass() {
            return started < classes.size()
                    ? classes.get(started++)
                    : Collections.max(classes, Comparator.comparingInt(Deque::size));
        }
    }
}
