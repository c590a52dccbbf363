package dev.jceed.internal.jobs;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/**
 * One run of a program, from its start to its exit.
 *
 * @param peakBytes the peak of its resident memory, as Linux last gave it before the exit
 * @param output its standard output
 */
record Run(double seconds, long peakBytes, String output) {
    private static final int POLL_MILLIS = 20;

    /** Runs a command in a folder, and throws if it fails. Its standard error is ours. */
    static Run of(ProcessBuilder command, Scratch scratch) throws IOException, InterruptedException {
        Path output = scratch.folder().resolve("output.txt");
        command.directory(scratch.folder().toFile()).redirectOutput(output.toFile());
        long start = System.nanoTime();
        Process process = command.redirectError(Redirect.INHERIT).start();
        try {
            long peak = 0;
            while (!process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                peak = Math.max(peak, peakBytes(process));
            }
            double seconds = (System.nanoTime() - start) / 1e9;
            if (process.exitValue() != 0) {
                throw new IllegalStateException(
                        "This ended with status " + process.exitValue() + ": " + String.join(" ", command.command()));
            }
            return new Run(seconds, peak, Files.readString(output));
        } finally {
            process.destroyForcibly().onExit().join();
        }
    }

    private static long peakBytes(Process process) {
        try {
            for (String line : Files.readAllLines(Path.of("/proc/" + process.pid() + "/status"))) {
                if (line.startsWith("VmHWM:")) {
                    return 1024 * Long.parseLong(line.replaceAll("\\D", ""));
                }
            }
            return 0;
        } catch (IOException _) {
            // The process has just ended.
            return 0;
        }
    }
}
