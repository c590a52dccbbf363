package dev.jceed.testing;

import dev.jceed.device.DeviceException;
import dev.jceed.internal.driver.KernelCompiler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The source of every module that one vendor's simulated runtime loaded, kept for the real compiler. It lies in the
 * folder that {@code jceed.test.collection} names. The test runner names a new one for each run, so no kernel is ever stale.
 */
public final class KernelCollection {
    private static final int SAMPLE = 8;
    private static final String SUFFIX = ".kernel";
    private static final Pattern NAME = Pattern.compile("__global__ void [^\\n]*?(jceed_\\w+)\\(");

    /** A whole source, as the compiler got it, and the file that holds it. */
    public record Kernel(Path file, String source) {
        public KernelCompiler.Output compile(KernelCompiler compiler, String architecture) {
            try {
                return compiler.compile(source, architecture);
            } catch (DeviceException e) {
                throw new AssertionError(file + " does not compile for " + architecture, e);
            }
        }

        /** The kernels of jceed's own that it defines. */
        List<String> names() {
            return NAME.matcher(source).results().map(match -> match.group(1)).toList();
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

    /** Sends the kernels of the present test to a collection of their own, named for the vendor and the topic. */
    public static void setApart(Platform platform, String topic) {
        platform.simulation()
                .ifPresent(runtime -> of(platform.vendor().name() + "-" + topic)
                        .ifPresent(kernels -> runtime.collectInto(kernels.open())));
    }

    /** What this build collected. Skips the test if nothing ran on the vendor's simulated runtime. */
    public static KernelCollection collected(String vendor) {
        return of(vendor)
                .filter(kernels -> Files.isDirectory(kernels.folder))
                .orElseThrow(() -> Prerequisites.missingTool("no test of this build ran on a simulated " + vendor));
    }

    /** Every kernel with {@code -Djceed.test.kernels=all}, else a sample. Fails if there is none. */
    public List<Kernel> kernels() {
        return select(all());
    }

    /** Every kernel, the shortest first. Fails if there is none. */
    public List<Kernel> all() {
        try (Stream<Path> files = Files.list(folder)) {
            List<Path> found =
                    files.filter(file -> file.toString().endsWith(SUFFIX)).toList();
            if (found.isEmpty()) {
                throw new AssertionError("Tests ran on the simulated runtime, but " + folder + " holds no kernel");
            }
            return found.stream()
                    .map(KernelCollection::read)
                    .sorted(Comparator.comparingInt(
                                    (Kernel kernel) -> kernel.source().length())
                            .thenComparing(Kernel::file))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Notes that a test is about to run, and returns the folder for the runtime to fill. */
    Path open() {
        try {
            Files.createDirectories(folder);
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * A sample is the shortest source, the longest, and others at even steps in the order of length; and for each name
     * of a kernel that those lack, the longest source that has it.
     */
    private List<Kernel> select(List<Kernel> sorted) {
        if (choice.equals("all") || sorted.size() <= SAMPLE) {
            return sorted;
        }
        List<Kernel> sample = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (int step = 0; step < SAMPLE; step++) {
            sample.add(sorted.get(step * (sorted.size() - 1) / (SAMPLE - 1)));
            names.addAll(sample.getLast().names());
        }
        for (Kernel kernel : sorted.reversed()) {
            if (names.addAll(kernel.names())) {
                sample.add(kernel);
            }
        }
        return sample;
    }

    private static Kernel read(Path file) {
        try {
            return new Kernel(file, Files.readString(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
