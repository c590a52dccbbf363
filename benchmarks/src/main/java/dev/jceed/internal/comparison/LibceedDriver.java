package dev.jceed.internal.comparison;

import static java.util.stream.Collectors.joining;

import dev.jceed.internal.bakeoff.Case;
import dev.jceed.internal.bakeoff.Result;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The C program that times libCEED.
 *
 * <p>Its set-up takes far longer than its timing, so several processes may run in step: all set up at once, each is
 * timed alone while the rest wait with the card idle, and only then do all go on.
 */
record LibceedDriver(Path program) {
    private static final String WAITING = "waiting";

    /** Compiles the driver in a folder that must outlive it, since libCEED reads the header when it runs. */
    static LibceedDriver build(Path prefix, Path folder) throws IOException, InterruptedException {
        Path library = libraryFolder(prefix).toAbsolutePath();
        for (String name : List.of("libceed_bp.c", "onthefly.h")) {
            try (InputStream source = Objects.requireNonNull(LibceedDriver.class.getResourceAsStream(name))) {
                Files.copy(source, folder.resolve(name));
            }
        }
        Path program = folder.resolve("libceed_bp").toAbsolutePath();
        List<String> command = List.of(
                Objects.requireNonNullElse(System.getenv("CC"), "cc"),
                // On the CPU, libCEED calls the physics as it is compiled here.
                "-O3",
                "-march=native",
                "-I" + prefix.resolve("include"),
                program + ".c",
                "-o",
                program.toString(),
                "-L" + library,
                "-Xlinker",
                "-rpath=" + library,
                "-Wl,--allow-shlib-undefined",
                "-lceed",
                "-lm",
                "-ldl");
        Process compiler = new ProcessBuilder(command).redirectErrorStream(true).start();
        try (BufferedReader output = compiler.inputReader()) {
            String log = output.lines().collect(joining("\n"));
            if (compiler.waitFor() != 0) {
                throw new IllegalStateException(
                        "The libCEED driver did not compile: " + String.join(" ", command) + "\n" + log);
            }
        }
        return new LibceedDriver(program);
    }

    private static Path libraryFolder(Path prefix) {
        return Stream.of("lib", "lib64")
                .map(prefix::resolve)
                .filter(folder -> Files.exists(folder.resolve("libceed.so")))
                .filter(_ -> Files.exists(prefix.resolve("include/ceed.h")))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        prefix + " is not an installed libCEED: it needs include/ceed.h and lib/libceed.so"));
    }

    /**
     * Times the series in step, with one process for each on each resource. They all have the same degrees.
     *
     * @param ourTurn is given each case right after libCEED has been timed on it, while every process waits
     */
    void time(List<String> resources, List<Series> group, Consumer<Result> results, Consumer<Case> ourTurn)
            throws IOException, InterruptedException {
        List<Worker> workers = new ArrayList<>();
        try {
            for (Series series : group) {
                for (String resource : resources) {
                    workers.add(start(resource, series));
                }
            }
            for (Worker worker : workers) {
                worker.expect(Result.CSV_HEADER);
            }
            for (int round = 0; round < group.getFirst().degrees().size(); round++) {
                for (Worker worker : workers) {
                    worker.expect(WAITING);
                }
                for (int i = 0; i < group.size(); i++) {
                    for (Worker worker : workers.subList(i * resources.size(), (i + 1) * resources.size())) {
                        worker.proceed();
                        worker.expect(WAITING);
                    }
                    ourTurn.accept(group.get(i).cases().get(round));
                }
                for (Worker worker : workers) {
                    worker.proceed();
                }
                for (Worker worker : workers) {
                    results.accept(Result.fromCsv(worker.nextLine()));
                }
            }
            for (Worker worker : workers) {
                worker.process().waitFor();
            }
        } finally {
            workers.forEach(
                    worker -> worker.process().destroyForcibly().onExit().join());
        }
    }

    private Worker start(String resource, Series series) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                program.toString(),
                resource,
                String.valueOf(series.problem().number()),
                series.degrees().stream().map(String::valueOf).collect(joining()),
                series.size(),
                series.geometry().toString(),
                series.layout().toString(),
                series.task().toString());
        builder.environment().put("TAKE_TURNS", "1");
        return new Worker(series, builder.redirectError(Redirect.INHERIT).start());
    }

    private record Worker(Series series, Process process) {
        void proceed() throws IOException {
            process.getOutputStream().write('\n');
            process.getOutputStream().flush();
        }

        void expect(String wanted) throws IOException, InterruptedException {
            String line = nextLine();
            if (!line.equals(wanted)) {
                throw new IllegalStateException("The libCEED driver printed '" + line + "', not '" + wanted + "'");
            }
        }

        String nextLine() throws IOException, InterruptedException {
            String line = process.inputReader().readLine();
            if (line == null) {
                throw new IllegalStateException("The libCEED driver ended with status " + process.waitFor() + " during "
                        + series.problem() + " at size " + series.size());
            }
            return line;
        }
    }
}
