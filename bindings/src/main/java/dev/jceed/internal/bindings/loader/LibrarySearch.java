package dev.jceed.internal.bindings.loader;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The places where one vendor's libraries may be, in order. */
public final class LibrarySearch {
    /** Stands for the system loader's own search. A name resolved against it stays a bare name. */
    private static final Path LOADER = Path.of("");

    private final Set<Path> folders = new LinkedHashSet<>();
    private final String advice;

    /** Reads the settings as they are now. */
    public static LibrarySearch cuda() {
        return new LibrarySearch(
                "cuda",
                List.of("CUDA_HOME", "CUDA_PATH"),
                List.of("/usr/local/cuda", "/usr/local/nvidia"),
                System::getProperty,
                System::getenv);
    }

    /** Reads the settings as they are now. */
    public static LibrarySearch hip() {
        return new LibrarySearch(
                "hip", List.of("ROCM_PATH"), List.of("/opt/rocm"), System::getProperty, System::getenv);
    }

    /** Reads the settings as they are now. */
    public static LibrarySearch mpi() {
        return new LibrarySearch(
                "mpi",
                List.of("MPI_HOME", "MPI_ROOT", "I_MPI_ROOT", "CRAY_MPICH_DIR"),
                List.of("/usr/lib64/mpich", "/usr/lib64/openmpi"),
                System::getProperty,
                System::getenv);
    }

    LibrarySearch(
            String vendor,
            List<String> homeVariables,
            List<String> usualHomes,
            UnaryOperator<@Nullable String> properties,
            UnaryOperator<@Nullable String> variables) {
        String property = "jceed." + vendor + ".path";
        String variable = "JCEED_" + vendor.toUpperCase(Locale.ROOT) + "_PATH";
        List<String> byProperty = split(properties.apply(property));
        List<String> chosen = byProperty.isEmpty() ? split(variables.apply(variable)) : byProperty;
        if (!chosen.isEmpty()) {
            chosen.forEach(this::addHome);
            advice = (byProperty.isEmpty() ? variable : property) + " is set, so only its folders were searched.";
            return;
        }
        homeVariables.forEach(home -> split(variables.apply(home)).forEach(this::addHome));
        split(variables.apply("LD_LIBRARY_PATH"))
                .forEach(folder -> absolute(folder).forEach(folders::add));
        folders.add(LOADER);
        usualHomes.forEach(this::addHome);
        advice = "If it is elsewhere, set " + variable + " or the system property " + property + " to its folder.";
    }

    private static List<String> split(@Nullable String list) {
        return list == null
                ? List.of()
                : Arrays.stream(list.split(File.pathSeparator))
                        .filter(entry -> !entry.isBlank())
                        .toList();
    }

    private void addHome(String home) {
        absolute(home).forEach(path -> folders.addAll(List.of(path, path.resolve("lib"), path.resolve("lib64"))));
    }

    /** Nothing for a name that the locale cannot encode, which the JVM could not open either. */
    private static Stream<Path> absolute(String folder) {
        try {
            return Stream.of(Path.of(folder).toAbsolutePath());
        } catch (InvalidPathException e) {
            return Stream.empty();
        }
    }

    /**
     * Returns the first library that is accepted, or throws with every path tried and what was wrong with it.
     *
     * @param what the library's name for a person
     * @param names its file names, the preferred one first
     * @param accept gets a file's path or a name for the loader, and throws {@link LibraryException} to pass it over
     */
    public <T> T find(String what, List<String> names, Function<String, T> accept) {
        List<String> tried = new ArrayList<>();
        for (Path folder : folders) {
            boolean byLoader = folder.equals(LOADER);
            List<String> absent = new ArrayList<>();
            for (String name : names) {
                Path file = folder.resolve(name);
                if (!byLoader && !Files.exists(file)) {
                    absent.add(name);
                    continue;
                }
                try {
                    return accept.apply(file.toString());
                } catch (LibraryException e) {
                    tried.add(file + (byLoader ? " through the system's loader: " : ": ") + e.getMessage());
                }
            }
            if (!absent.isEmpty()) {
                String files = absent.size() == 1 ? absent.getFirst() : "{" + String.join(",", absent) + "}";
                tried.add(folder.resolve(files) + ": no such file");
            }
        }
        throw new LibraryException(
                "No usable " + what + " was found. " + advice + " Tried:\n  " + String.join("\n  ", tried));
    }
}
