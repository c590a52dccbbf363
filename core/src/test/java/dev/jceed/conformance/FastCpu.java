package dev.jceed.conformance;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jceed.Ceed;
import dev.jceed.internal.cpu.bytecode.Simd;
import dev.jceed.internal.cpu.gen.GeneratedBackend;
import dev.jceed.testing.Platform;
import java.util.function.Supplier;

/** Opens {@code /cpu/self/gen} in the ways that only system properties can ask for. */
final class FastCpu {
    private FastCpu() {}

    static void assume(Platform platform) {
        assumeTrue(platform.resource().equals(Agreement.FAST_CPU), "this is about the fast CPU backend");
    }

    static boolean hasSimd() {
        return Simd.advice().isEmpty();
    }

    /** It uses all these threads on the smallest problem. */
    static Ceed onThreads(int threads) {
        return with(GeneratedBackend.GRAIN_PROPERTY, "1", () -> Ceed.open(Agreement.FAST_CPU + ":threads=" + threads));
    }

    static Ceed withLanes(int lanes) {
        return with(Simd.PROPERTY, String.valueOf(lanes), () -> onThreads(2));
    }

    private static Ceed with(String property, String value, Supplier<Ceed> open) {
        String before = System.setProperty(property, value);
        try {
            return open.get();
        } finally {
            if (before == null) {
                System.clearProperty(property);
            } else {
                System.setProperty(property, before);
            }
        }
    }
}
