package dev.jceed.internal.comparison;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;

/** Runs a program to its end. What it complains of goes to our own standard error. */
final class Processes {
    private Processes() {}

    /** Returns the last line that it printed, which is empty if there was none, or throws if it failed. */
    static String lastLine(ProcessBuilder command) throws IOException, InterruptedException {
        command.environment().remove(LibceedDriver.TAKE_TURNS);
        Process process = command.redirectError(Redirect.INHERIT).start();
        try (BufferedReader output = process.inputReader()) {
            String last = output.lines().reduce("", (_, line) -> line);
            if (process.waitFor() != 0) {
                throw new IllegalStateException(
                        "This ended with status " + process.exitValue() + ": " + String.join(" ", command.command()));
            }
            return last;
        } finally {
            process.destroyForcibly().onExit().join();
        }
    }
}
