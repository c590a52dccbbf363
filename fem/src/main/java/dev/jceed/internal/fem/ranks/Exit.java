package dev.jceed.internal.fem.ranks;

/** Prints a final message and ends the JVM. */
final class Exit {
    private Exit() {}

    static void say(String message) {
        System.out.flush();
        // One write, so that no other rank's output comes between the text and its line's end.
        System.err.print(message + System.lineSeparator());
        System.err.flush();
    }

    /** Does not return. {@code System.exit} alone would block for ever in a shutdown hook. */
    static void with(int status) {
        try {
            Runtime.getRuntime().removeShutdownHook(new Thread());
        } catch (IllegalStateException shuttingDown) {
            Runtime.getRuntime().halt(status);
        }
        System.exit(status);
    }

    /** For a shutdown hook. The JVM runs the hooks from a thread that it names after the signal. */
    static boolean isBySignal() {
        return Thread.getAllStackTraces().keySet().stream()
                .anyMatch(thread -> thread.getName().matches("SIG(TERM|INT|HUP) handler"));
    }
}
