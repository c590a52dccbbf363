package dev.jceed.testing;

import static java.util.stream.Collectors.toMap;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jceed.internal.vendor.ChildJvm;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Runs a test's main class on several ranks of this machine. Use it with {@code @EnumSource}. A test whose launcher is
 * not installed is skipped, and fails in CI.
 */
@SuppressWarnings("ImmutableEnumChecker") // the collections are unmodifiable
public enum Mpirun {
    MPICH("mpich", "HYDRA", List.of("-launcher", "fork", "-hosts", "localhost"), Map.of()),

    /** Shared memory is its only transport, and it does not wait between the signals that end a failed run. */
    OPEN_MPI(
            "openmpi",
            "Open",
            List.of("--oversubscribe", "--host", "localhost"),
            Map.of(
                    "OMPI_ALLOW_RUN_AS_ROOT", "1",
                    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1",
                    "OMPI_MCA_pml", "ob1",
                    "OMPI_MCA_btl", "self,vader",
                    "OMPI_MCA_odls_base_sigkill_timeout", "0"));

    /** What all ranks and the launcher printed, and the launcher's exit status. */
    public record Result(int status, String out, String err) {}

    private static final int SECONDS = 240;
    private static final List<String> QUICK_JVM =
            List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xmx1g", "-ea");

    private final String suffix;
    private final String versionMark;
    private final List<String> options;
    private final Map<String, String> settings;

    Mpirun(String suffix, String versionMark, List<String> options, Map<String, String> settings) {
        this.suffix = suffix;
        this.versionMark = versionMark;
        this.options = options;
        this.settings = settings;
    }

    public Result run(int ranks, Class<?> main, Object... arguments) {
        return run(ranks, Map.of(), List.of(), main, arguments);
    }

    public Result run(
            int ranks, Map<String, String> variables, List<String> javaOptions, Class<?> main, Object... arguments) {
        return run(ranks, variables, java(javaOptions, main, arguments));
    }

    /** Runs any program. A run that outlasts the time limit is killed, and fails the test. */
    public Result run(int ranks, Map<String, String> variables, List<String> program) {
        return run(ranks, "none", variables, program);
    }

    /** Gives each rank one hardware thread of its own, or skips the test if there are too few. */
    public Result runBoundToCores(int ranks, List<String> javaOptions, Class<?> main, Object... arguments) {
        assumeTrue(Runtime.getRuntime().availableProcessors() >= ranks, "the test needs " + ranks + " processors");
        return run(ranks, "hwthread", Map.of(), java(javaOptions, main, arguments));
    }

    private Result run(int ranks, String binding, Map<String, String> variables, List<String> program) {
        ProcessBuilder builder = new ProcessBuilder(launcher());
        builder.command().addAll(options);
        builder.command().addAll(List.of("--bind-to", binding, "-n", Integer.toString(ranks)));
        builder.command().addAll(program);
        builder.environment().putAll(settings);
        builder.environment().put("UCX_TLS", "self,sm");
        builder.environment().putAll(variables);
        return complete(builder);
    }

    /** The same JVM with no launcher, to compare with. */
    public static Result alone(Map<String, String> variables, Class<?> main, Object... arguments) {
        ProcessBuilder builder = new ProcessBuilder(java(List.of(), main, arguments));
        builder.environment().putAll(variables);
        return complete(builder);
    }

    /** Reads variables in the form {@code A=1 B=2}. */
    public static Map<String, String> variables(String settings) {
        return Stream.of(settings.split(" ", -1))
                .map(setting -> setting.split("=", 2))
                .collect(toMap(pair -> pair[0], pair -> pair[1]));
    }

    private static List<String> java(List<String> javaOptions, Class<?> main, Object... arguments) {
        List<String> all =
                Stream.concat(QUICK_JVM.stream(), javaOptions.stream()).toList();
        return ChildJvm.of(all, main, arguments).command();
    }

    /** Debian gives each MPI's launcher a suffix. Elsewhere the one on the PATH has to say whose it is. */
    private String launcher() {
        List<Path> candidates = new ArrayList<>();
        for (String name : List.of("mpirun." + suffix, "mpirun")) {
            Stream.of(System.getenv("PATH").split(File.pathSeparator))
                    .map(folder -> Path.of(folder, name))
                    .forEach(candidates::add);
        }
        return candidates.stream()
                .filter(Files::isExecutable)
                .map(Path::toString)
                .filter(file -> file.endsWith(suffix)
                        || complete(new ProcessBuilder(file, "--version")).out().contains(versionMark))
                .findFirst()
                .orElseThrow(() -> Prerequisites.missingTool("the mpirun of " + suffix + " is not on the PATH"));
    }

    private static Result complete(ProcessBuilder builder) {
        try {
            Path out = Files.createTempFile("jceed-ranks", ".out");
            Path err = Files.createTempFile("jceed-ranks", ".err");
            Process process = builder.redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            try {
                if (!process.waitFor(SECONDS, TimeUnit.SECONDS)) {
                    throw new AssertionError(
                            "The run hangs. It printed:\n" + Files.readString(out) + Files.readString(err));
                }
                return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
            } finally {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly();
                Files.delete(out);
                Files.delete(err);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
