package dev.jceed.conformance;

import static dev.jceed.conformance.Entries.assertClose;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Operator;
import dev.jceed.Usage;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.Ledger;
import dev.jceed.testing.OneTier;
import dev.jceed.testing.Platform;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** A program that builds, applies and closes operators all day, in one arena that never closes. */
@Tag("rule1")
@Tag("rule2")
@OneTier
class EnduranceTest {
    private static final int CYCLES = 10_000;
    private static final int WARM_CYCLES = 2_000;

    @BackendTest
    @Tag("slow")
    @Tag("whole-card")
    void tenThousandCyclesLeaveNothingOnTheDeviceOnTheHeapOrInTheProcess(Platform platform) throws Exception {
        // A heap that is resident from the start, and no optimising compiler, leave the growth to jceed and the driver.
        String output = Elsewhere.inAnotherJvm(
                platform,
                Cycles.class,
                "-Xms128m",
                "-Xmx128m",
                "-XX:+AlwaysPreTouch",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1");

        assertThat(output).contains("after " + CYCLES + " cycles");
    }

    /** In bytes. The CPU has no free device memory. */
    private record Footprint(Usage usage, long freeOnDevice, long heap, long resident) {
        static Footprint of(Ceed ceed, Platform platform) throws IOException {
            // A full collection leaves some dead objects in place, but not several times running.
            IntStream.range(0, 4).forEach(_ -> System.gc());
            long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
            Path status = Path.of("/proc/self/status");
            long kibibytes = (Files.exists(status) ? Files.readAllLines(status) : List.<String>of())
                    .stream()
                            .filter(line -> line.startsWith("VmRSS:"))
                            .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                            .sum();
            return new Footprint(
                    ceed.usage(), platform.isGpu() ? ceed.device().freeMemory() : 0, heap, kibibytes << 10);
        }
    }

    static final class Cycles {
        public static void main(String[] arguments) throws IOException {
            Platform platform = Platform.all().getFirst();
            try (Ceed ceed = platform.open();
                    Arena arena = Arena.ofShared()) {
                Usage empty = ceed.usage();
                run(ceed, arena, 0, WARM_CYCLES);
                // Measuring loads classes, so it is warmed too.
                Footprint.of(ceed, platform);
                Footprint warm = Footprint.of(ceed, platform);
                run(ceed, arena, WARM_CYCLES, CYCLES);
                Footprint last = Footprint.of(ceed, platform);
                System.out.printf("%s after %d cycles: %s%n", platform, WARM_CYCLES, warm);
                System.out.printf("%s after %d cycles: %s%n", platform, CYCLES, last);

                assertThat(last.usage()).isEqualTo(empty);
                assertThat(last.freeOnDevice()).isGreaterThanOrEqualTo(warm.freeOnDevice());
                // The bounds are 32 bytes and 1 KiB a cycle.
                assertThat(last.heap() - warm.heap()).as("the heap's growth").isLessThan(32L * (CYCLES - WARM_CYCLES));
                assertThat(last.resident() - warm.resident())
                        .as("the process's growth")
                        .isLessThan(1024L * (CYCLES - WARM_CYCLES));
            }
            platform.simulation().ifPresent(runtime -> {
                assertThat(runtime.takeViolations()).isEmpty();
                assertThat(runtime.ledger()).matches(Ledger::isEmpty).returns(0L, Ledger::contexts);
            });
        }

        private static void run(Ceed ceed, Arena arena, int from, int to) {
            for (int cycle = from; cycle < to; cycle++) {
                Mixer mixer = new Mixer(cycle, 1 + cycle % 5);
                try (CeedVector u = ceed.vector(mixer.u, arena);
                        CeedVector v = ceed.vector(mixer.length, arena);
                        CeedVector w = ceed.vector(mixer.w, arena)) {
                    try (Operator operator = mixer.on(ceed, w).build(arena)) {
                        operator.apply(u, v);
                    }
                    assertClose(v.toArray(), mixer.answer(mixer.u));
                }
            }
        }
    }
}
