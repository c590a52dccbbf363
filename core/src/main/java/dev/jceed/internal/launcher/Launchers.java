package dev.jceed.internal.launcher;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** The two ways in which a process learns of its launcher: its environment, and its ancestors. */
public final class Launchers {
    private Launchers() {}

    /**
     * The value of a variable that holds a rank or a count, or nothing if it is not set.
     *
     * @throws IllegalArgumentException if it is not a whole number
     */
    public static OptionalInt number(Map<String, String> variables, String name) {
        String text = variables.get(name);
        if (text == null) {
            return OptionalInt.empty();
        }
        if (!text.matches("[0-9]{1,9}")) {
            throw new IllegalArgumentException(name + " is '" + text + "', and must be a whole number");
        }
        return OptionalInt.of(Integer.parseInt(text));
    }

    /**
     * The variables, less those of PALS inside Flux. Flux starts an allocation's own daemons as a job, with PALS_RANKID
     * on a Cray. It then takes its own variables out of the allocation's shell, but leaves those of PALS.
     */
    public static Map<String, String> withoutLeftovers(Map<String, String> variables) {
        if (!variables.containsKey("FLUX_URI")) {
            return variables;
        }
        Map<String, String> kept = new HashMap<>(variables);
        kept.keySet().removeIf(name -> name.startsWith("PALS_"));
        return kept;
    }

    /** A process's file under /proc. It is empty where the system has no such file, or keeps it from this user. */
    public static String read(ProcessHandle process, String file) {
        try {
            return Files.readString(Path.of("/proc", Long.toString(process.pid()), file), ISO_8859_1);
        } catch (IOException _) {
            return "";
        }
    }

    /** This process's parent, its parent's parent, and so on. Scripts may stand between a JVM and its launcher. */
    public static Stream<ProcessHandle> ancestors() {
        return Stream.iterate(
                        ProcessHandle.current().parent(), Optional::isPresent, up -> up.flatMap(ProcessHandle::parent))
                .flatMap(Optional::stream);
    }
}
