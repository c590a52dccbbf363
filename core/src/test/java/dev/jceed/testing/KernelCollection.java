package dev.jceed.testing;

import dev.jceed.device.DeviceException;
import dev.jceed.internal.driver.KernelCompiler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The source of every module that one vendor's simulated runtime loaded, kept for the real compiler. It lies in the
 * folder that {@code jceed.test.collection} names. Maven names a new one for each build, so no kernel is ever stale.
 */
public final class KernelCollection {
    private static final int SAMPLE = 8;
    private static final String SUFFIX = ".kernel";
    private static final String SUITE = "dev.jceed.conformance";
    private static final List<String> GEOMETRIES = List.of("stored", "onthefly");

    /** A whole source, as the compiler got it, and the file that holds it. */
    public record Kernel(Path file, String source) {
        public KernelCompiler.Output compile(KernelCompiler compiler, String architecture) {
            try {
                return compiler.compile(source, architecture);
            } catch (DeviceException e) {
                throw new AssertionError(file + " does not compile for " + architecture, e);
            }
        }

        @Override
        public String toString() {
            return file.getFileName().toString();
        }
    }

    private final Path folder;
    private final String choice;

    KernelCollection(Path folder, String choice) {
        if (!List.of("sample", "all").contains(choice)) {
            throw new IllegalArgumentException("jceed.test.kernels is " + choice + ", but must be sample or all");
        }
        this.folder = folder;
        this.choice = choice;
    }

    static Optional<KernelCollection> of(String vendor) {
        return Optional.ofNullable(System.getProperty("jceed.test.collection"))
                .map(root -> new KernelCollection(
                        Path.of(root, vendor).toAbsolutePath(), System.getProperty("jceed.test.kernels", "sample")));
    }

    /** What this build collected. Skips the test if nothing ran on the vendor's simulated runtime. */
    public static KernelCollection collected(String vendor) {
        return of(vendor)
                .filter(kernels -> Files.isDirectory(kernels.folder))
                .orElseThrow(() -> Prerequisites.missingTool("no test of this build ran on a simulated " + vendor));
    }

    /** Every kernel with {@code -Djceed.test.kernels=all}, else a sample. Fails if there is none. */
    public List<Kernel> kernels() {
        try (Stream<Path> files = Files.list(folder)) {
            List<Path> found =
                    files.filter(file -> file.toString().endsWith(SUFFIX)).toList();
            if (found.isEmpty()) {
                throw new AssertionError("Tests ran on the simulated runtime, but " + folder + " holds no kernel");
            }
            return select(found);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * The same of the kernels of BP1-6 at degrees 1-8, in both geometry modes, as they were generated for a card. Fails
     * if the conformance suite ran and one of the 96 is missing.
     */
    public List<Kernel> bakeOffKernels(Card card) {
        if (!Files.exists(folder.resolve(SUITE))) {
            throw Prerequisites.missingTool("the conformance suite did not run in this build");
        }
        List<Path> files = new ArrayList<>();
        for (int problem = 1; problem <= 6; problem++) {
            for (int degree = 1; degree <= 8; degree++) {
                for (String geometry : GEOMETRIES) {
                    files.add(labelled(card, problem, degree, geometry));
                }
            }
        }
        List<Path> missing =
                files.stream().filter(Files::notExists).map(Path::getFileName).toList();
        if (!missing.isEmpty()) {
            throw new AssertionError("The suite did not give Platform.labelBakeOffKernel these cases: " + missing);
        }
        return select(files);
    }

    /** Notes that a test is about to run, and returns the folder for the runtime to fill. */
    Path open(String testPackage) {
        try {
            Files.createDirectories(testPackage.startsWith(SUITE) ? folder.resolve(SUITE) : folder);
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void label(Card card, int problem, int degree, String geometry, String source) {
        if (!GEOMETRIES.contains(geometry)) {
            throw new IllegalArgumentException("The geometry " + geometry + " is none of " + GEOMETRIES);
        }
        Path file = labelled(card, problem, degree, geometry);
        try {
            Files.createDirectories(file.getParent());
            Files.writeString(file, source);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Path labelled(Card card, int problem, int degree, String geometry) {
        return folder.resolve(card.name()).resolve("bp" + problem + "-p" + degree + "-" + geometry + SUFFIX);
    }

    /** A sample is the shortest source, the longest, and others at even steps in the order of length. */
    private List<Kernel> select(List<Path> files) {
        List<Kernel> sorted = files.stream()
                .map(KernelCollection::read)
                .sorted(Comparator.comparingInt(
                                (Kernel kernel) -> kernel.source().length())
                        .thenComparing(Kernel::file))
                .toList();
        if (choice.equals("all") || sorted.size() <= SAMPLE) {
            return sorted;
        }
        return IntStream.range(0, SAMPLE)
                .mapToObj(step -> sorted.get(step * (sorted.size() - 1) / (SAMPLE - 1)))
                .toList();
    }

    private static Kernel read(Path file) {
        try {
            return new Kernel(file, Files.readString(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
