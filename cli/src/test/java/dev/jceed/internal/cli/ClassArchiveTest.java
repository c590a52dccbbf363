package dev.jceed.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Starts the command as the scripts do, from jars, since the JDK archives no loose classes. */
@Tag("slow")
@Timeout(300)
class ClassArchiveTest {
    private static final Path LAUNCHER = Path.of("..", "scripts", "java.sh");
    private static final String MESH =
            Path.of("..", "examples", "meshes", "elbow.msh").toString();

    @TempDir
    Path root;

    private final List<String> classPath = new ArrayList<>();
    private Path archives;
    private Path jar;

    @BeforeEach
    void packTheClasses() throws IOException {
        assumeTrue(Files.exists(LAUNCHER), "only a clone has the scripts");
        Path folder = Files.createDirectory(root.resolve("with a space"));
        archives = folder.resolve("new/classes");
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (Files.isDirectory(Path.of(entry)) && !entry.matches(".*/test(-classes|/resources)?")) {
                jar = folder.resolve(classPath.size() + ".jar");
                String[] arguments = {"-c0f", jar.toString(), "-C", entry, "."};
                assertThat(ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, arguments))
                        .isZero();
                classPath.add(jar.toString());
            } else if (entry.endsWith(".jar")) {
                classPath.add(entry);
            }
        }
    }

    private Process start(String javaOptions, String... arguments) throws IOException {
        String script = "set -euo pipefail; source \"$0\"; exec_command jceed \"$@\"";
        ProcessBuilder command =
                new ProcessBuilder("bash", "-c", script, LAUNCHER.toString(), String.join(":", classPath));
        command.command().addAll(List.of(arguments));
        command.environment()
                .putAll(Map.of(
                        "JAVA_HOME", System.getProperty("java.home"),
                        "java_release", String.valueOf(Runtime.version().feature()),
                        "JCEED_CLASS_ARCHIVES", archives.toString(),
                        "JCEED_JAVA_OPTIONS", javaOptions));
        return command.start();
    }

    /** The standard output of a run that succeeds and says nothing on standard error. */
    private static String output(Process run) throws IOException, InterruptedException {
        String out = String.join("\n", run.inputReader().lines().toList());
        assertThat(run.getErrorStream().readAllBytes()).asString().isEmpty();
        assertThat(run.waitFor()).isZero();
        return out;
    }

    private boolean startsFromAnArchive() throws IOException, InterruptedException {
        return output(start("-Xlog:class+load", "--version")).contains(Main.class.getName() + " source: shared");
    }

    private List<Path> files(String ending) throws IOException {
        try (Stream<Path> files = Files.list(archives)) {
            return files.filter(file -> file.toString().endsWith(ending)).toList();
        }
    }

    @Test
    void runsThatStartTogetherLeaveOneArchiveWhichServesWhileItFitsAndIsPrivate() throws Exception {
        output(start("", "mesh", "--help"));
        List<Process> ranks = List.of(start("", "mesh", MESH), start("", "mesh", MESH), start("", "mesh", MESH));
        for (Process rank : ranks) {
            assertThat(output(rank)).startsWith("dimension  3");
        }
        // The process that waited for the run with --help may have held the lock against all of them.
        while (files(".jsa").isEmpty()) {
            output(start("", "mesh", MESH));
            Thread.sleep(2000);
        }

        assertThat(files(".jsa")).hasSize(1);
        assertThat(startsFromAnArchive()).isTrue();
        assertThat(output(start("", "mesh", MESH))).startsWith("dimension  3");
        assertThat(output(start("", "doctor"))).contains("doubles in a SIMD vector");

        Files.setPosixFilePermissions(archives, PosixFilePermissions.fromString("rwxrwx---"));
        assertThat(startsFromAnArchive()).isFalse();
        Files.setPosixFilePermissions(archives, PosixFilePermissions.fromString("r-x------"));
        assertThat(startsFromAnArchive()).isTrue();
        Files.setPosixFilePermissions(archives, PosixFilePermissions.fromString("rwx------"));

        Files.setLastModifiedTime(jar, FileTime.fromMillis(0));
        assertThat(startsFromAnArchive()).isFalse();
    }

    @Test
    void onlyAfterARunOnAGpuThatIsStillVisibleIsTheOptimisingCompilerLeftOut() throws Exception {
        Path onCpu = root.resolve("cpu.list");
        String listing = "-XX:DumpLoadedClassList=" + onCpu;
        output(start(listing, "poisson", MESH, "--fix", "inlet=1", "--source", "1", "--backend", "/cpu/self"));
        String kernel = Class.forName("dev.jceed.internal.gpu.LoadedKernel").getName();
        Path onGpu = Files.writeString(root.resolve("gpu.list"), kernel.replace('.', '/') + " id: 7\n");

        assertThat(optionsAfter(onGpu, Map.of("CUDA_VISIBLE_DEVICES", "2"))).contains("-XX:TieredStopAtLevel=1");
        assertThat(optionsAfter(onCpu, Map.of())).isEmpty();
        assertThat(optionsAfter(onGpu, Map.of("CUDA_VISIBLE_DEVICES", ""))).isEmpty();
        assertThat(optionsAfter(onGpu, Map.of("HIP_VISIBLE_DEVICES", "-1"))).isEmpty();
        assertThat(optionsAfter(onGpu, Map.of("JCEED_JAVA_OPTIONS", "-XX:TieredStopAtLevel=4")))
                .isEmpty();
    }

    private static String optionsAfter(Path list, Map<String, String> variables) throws Exception {
        String script = "set -euo pipefail; source \"$0\"; options=(); favour_set_up \"$1\"; echo \"${options[*]}\"";
        ProcessBuilder command = new ProcessBuilder("bash", "-c", script, LAUNCHER.toString(), list.toString());
        command.environment().putAll(variables);
        return output(command.start());
    }

    @Test
    void aFolderThatCannotBeMadeCostsNothingButTime() throws Exception {
        Files.writeString(archives.getParent(), "a file");

        assertThat(output(start("", "mesh", MESH))).startsWith("dimension  3");
    }
}
