package dev.jceed.internal.cli;

import dev.jceed.Gallery;
import dev.jceed.internal.resource.Backends;
import java.time.Duration;
import java.util.List;

/** Work that every solve needs and no option changes, begun on other threads while the command line is parsed. */
final class HeadStart {
    private static final String OPTION = "--backend";
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

    private HeadStart() {}

    static void begin(List<String> arguments) {
        Thread runtime = Thread.ofPlatform()
                .daemon()
                .name("jceed-runtime")
                .start(() -> Backends.startRuntime(backend(arguments)));
        // Bad usage ends the process at once, and a driver must not be finalised while it starts.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                runtime.join(LONGEST_WAIT);
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        }));
        // The first translation of a process loads and links the translator, which takes several times a later one.
        Thread.ofPlatform().daemon().name("jceed-translator").start(() -> Gallery.poisson(2, 1));
    }

    /** The resource that the parser will most likely find. */
    static String backend(List<String> arguments) {
        for (int i = 0; i < arguments.size(); i++) {
            if (arguments.get(i).startsWith(OPTION + "=")) {
                return arguments.get(i).substring(OPTION.length() + 1);
            }
            if (arguments.get(i).equals(OPTION) && i + 1 < arguments.size()) {
                return arguments.get(i + 1);
            }
        }
        return "auto";
    }
}
