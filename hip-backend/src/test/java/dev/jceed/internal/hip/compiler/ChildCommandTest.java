package dev.jceed.internal.hip.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.device.DeviceException;
import dev.jceed.internal.bindings.hiprtc.HiprtcLibrary;
import dev.jceed.internal.vendor.ChildJvm;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/** The other tests cover the class path, as the test runner sets it up. */
class ChildCommandTest {
    private static final String EXPORTS = "--add-exports=%s=ALL-UNNAMED";

    @TempDir
    static Path root;

    private static Path library;
    private static Path program;
    private static String modules;

    @BeforeAll
    static void build() throws Exception {
        Path folder = Files.createDirectory(root.resolve("with space"));
        library = UnrulyHiprtc.buildIn(folder);
        program = Files.writeString(folder.resolve("Main.java"), """
            public class Main {
              public static void main(String[] arguments) {
                var library = java.nio.file.Path.of(arguments[0]);
                try (var compiler = dev.jceed.internal.hip.compiler.HiprtcCompiler.of(library)) {
                  System.out.println(new String(compiler.compile("round trip", "gfx942").code()));
                }
              }
            }
            """);
        List<String> locations = new ArrayList<>();
        for (Class<?> type : List.of(
                HiprtcCompiler.class, HiprtcLibrary.class, DeviceException.class, ClassReader.class, ClassNode.class)) {
            locations.add(location(type));
        }
        modules = String.join(File.pathSeparator, locations);
    }

    private static String location(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI())
                .toString();
    }

    private static String runAsModules(String... launch) throws Exception {
        List<String> command = new ArrayList<>(List.of(launch));
        command.addAll(List.of(
                "--add-modules=dev.jceed.hip",
                EXPORTS.formatted("dev.jceed.hip/dev.jceed.internal.hip.compiler"),
                EXPORTS.formatted("dev.jceed/dev.jceed.internal.driver"),
                program.toString(),
                library.toString()));
        return ChildJvm.run(command.toArray(String[]::new));
    }

    private static void assumeJdk() {
        Assumptions.assumeTrue(
                ModuleLayer.boot().findModule("jdk.compiler").isPresent(), "this Java runtime has no compiler");
    }

    @Test
    void theChildStartsFromTheSourceLauncherOnTheModulePath() throws Exception {
        assumeJdk();
        assertThat(runAsModules(ChildJvm.launcher(), "--module-path", modules)).contains("round trip");
    }

    @Test
    @Tag("slow")
    void theChildStartsFromARuntimeImage() throws Exception {
        Path jlink = Path.of(ChildJvm.launcher()).resolveSibling("jlink");
        Assumptions.assumeTrue(Files.exists(jlink), "this Java runtime has no jlink");
        Path image = root.resolve("image");
        ChildJvm.run(jlink.toString(), "-p", modules, "--add-modules=dev.jceed.hip,jdk.compiler", "--output=" + image);

        assertThat(runAsModules(image.resolve("bin/java").toString())).contains("round trip");
    }

    @Test
    void theChildDoesNotInheritTheUsersJvmOptions() throws Exception {
        // The child's own collector would clash with this one, and its JVM would refuse to start.
        ProcessBuilder parent = ChildJvm.of(List.of(), CompilerProcessTest.Parent.class, library, "a");
        for (String variable : List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")) {
            parent.environment().put(variable, "-XX:+UseParallelGC");
        }
        assertThat(ChildJvm.output(parent.start())).contains("Picked up").doesNotContain("Exception");
    }
}
