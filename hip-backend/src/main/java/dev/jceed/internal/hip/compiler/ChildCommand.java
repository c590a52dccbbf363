package dev.jceed.internal.hip.compiler;

import dev.jceed.device.DeviceException;
import dev.jceed.internal.bindings.hiprtc.HiprtcLibrary;
import java.io.File;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.List;

/** Starts {@link CompilerMain} with this JVM's own launcher, from wherever its classes were loaded. */
final class ChildCommand {
    private static final List<String> JVM_OPTIONS = List.of(
            // Compiled code raises SIGSEGV at safepoints, and hipRTC takes that signal over. The interpreter does not.
            "-Xint",
            "-XX:+UseSerialGC",
            "-Xms8m",
            "-Xmx512m",
            // LLVM recurses deeply, on the stack of the Java thread that calls it.
            "-Xss64m",
            // A crash is reported through the exception and leaves no file behind.
            "-XX:-UsePerfData",
            "-XX:ErrorFile=/dev/null",
            "-XX:-CreateCoredumpOnCrash");

    /** These would give the child the user's agents, debuggers and heap sizes. */
    private static final List<String> JVM_VARIABLES =
            List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "CLASSPATH");

    private ChildCommand() {}

    static ProcessBuilder forLibrary(Path library) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(JVM_OPTIONS);
        command.addAll(mainClass());
        command.add(library.toString());
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().keySet().removeAll(JVM_VARIABLES);
        return builder;
    }

    /** The property java.class.path will not do: launchers, test runners and servers load classes their own way. */
    private static List<String> mainClass() {
        String main = CompilerMain.class.getName();
        if ("jrt".equals(location(CompilerMain.class).getScheme())) {
            return List.of(
                    "--enable-native-access=" + HiprtcLibrary.class.getModule().getName(),
                    "--module",
                    CompilerMain.class.getModule().getName() + "/" + main);
        }
        String classPath = file(CompilerMain.class) + File.pathSeparator + file(HiprtcLibrary.class);
        return List.of("--enable-native-access=ALL-UNNAMED", "--class-path", classPath, main);
    }

    private static Path file(Class<?> type) {
        URI location = location(type);
        if (!"file".equals(location.getScheme())) {
            throw unreachable(type, location);
        }
        return Path.of(location);
    }

    private static URI location(Class<?> type) {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        if (source == null || source.getLocation() == null) {
            throw unreachable(type, "an unknown place");
        }
        try {
            return source.getLocation().toURI();
        } catch (URISyntaxException e) {
            // Some class loaders leave spaces unescaped.
            return new File(source.getLocation().getPath()).toURI();
        }
    }

    private static DeviceException unreachable(Class<?> type, Object location) {
        return new DeviceException("HIP kernels are compiled in a child process, which cannot load " + type.getName()
                + " from " + location + ". Keep jceed-hip and jceed-bindings as plain files, not nested in another jar,"
                + " or link both into the runtime image.");
    }
}
