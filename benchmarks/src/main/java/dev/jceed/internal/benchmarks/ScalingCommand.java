package dev.jceed.internal.benchmarks;

import dev.jceed.Ceed;
import dev.jceed.fem.Ranks;
import dev.jceed.internal.bakeoff.CubeMesh;
import dev.jceed.internal.bakeoff.Problem;
import dev.jceed.internal.bakeoff.Size;
import dev.jceed.internal.cli.BackendOption;
import dev.jceed.internal.cli.Conventions;
import dev.jceed.internal.fem.ranks.Traffic;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.IntSummaryStatistics;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Solves a {@link FixedLaplace} once on all ranks, and tells what the worst of them spent. */
@Command(
        name = "scaling",
        description = "Solve BP3 with multigrid, and print the time, memory and messages of the worst rank.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields
public final class ScalingCommand implements Callable<Integer> {
    private static final int KIBIBYTE = 1024;

    @Spec
    private CommandSpec spec;

    @Mixin
    private BackendOption backend;

    @Option(names = "--degree", paramLabel = "P", description = "Default: ${DEFAULT-VALUE}.")
    private int degree = 4;

    @Option(names = "--size", paramLabel = "N", description = "Unknowns for each rank. Default: 1e6.")
    private double size = 1e6;

    private ScalingCommand() {}

    public static void main(String[] arguments) {
        Conventions.runAndExit(Conventions.commandLine(new ScalingCommand()), arguments);
    }

    @Override
    public Integer call() throws IOException {
        if (degree < 1) {
            throw new IllegalArgumentException("--degree must be at least 1, but is " + degree);
        }
        CubeMesh box = new Size.Target(size * Ranks.world().count()).box(Problem.numbered(3), degree);
        try (Ceed ceed = backend.open();
                Arena arena = Arena.ofConfined()) {
            FixedLaplace posed = new FixedLaplace(ceed, box, degree, arena);
            posed.solve();
            Traffic before = Traffic.soFar();
            long start = System.nanoTime();
            int iterations = posed.solve();
            double seconds = (System.nanoTime() - start) / 1e9;
            Traffic sent = Traffic.soFar().since(before);
            print("ranks", Ranks.world().count());
            print("unknowns", (double) posed.distribution().totalLength());
            print("iterations", iterations);
            print("set-up seconds", posed.setUpSeconds);
            print("solve seconds", seconds);
            print("peak resident MB", peakResidentBytes() / 1e6);
            printHalo(posed.distribution().messages().values());
            print("exchanges in a solve", (double) sent.exchanges());
            print("messages in a solve", (double) sent.messages());
            print("bytes in a solve", (double) sent.bytes());
            print("reductions in a solve", (double) sent.reductions());
            print("reduced bytes in a solve", (double) sent.reducedBytes());
        }
        return 0;
    }

    private void printHalo(Collection<Integer> lengths) {
        IntSummaryStatistics values =
                lengths.stream().mapToInt(Integer::intValue).summaryStatistics();
        print("neighbours", lengths.size());
        print("bytes in a finest exchange", (double) Double.BYTES * values.getSum());
        print("bytes in its longest message", (double) Double.BYTES * Math.max(values.getMax(), 0));
    }

    /** As Linux counts it. */
    private static double peakResidentBytes() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("VmHWM:"))
                .mapToDouble(line -> Double.parseDouble(line.replaceAll("\\D", "")) * KIBIBYTE)
                .sum();
    }

    private void print(String name, double here) {
        double worst = Ranks.world().max(here);
        spec.commandLine()
                .getOut()
                .println(String.format(
                        Locale.ROOT, worst == Math.rint(worst) ? "%-30s %.0f" : "%-30s %.2f", name, worst));
    }
}
