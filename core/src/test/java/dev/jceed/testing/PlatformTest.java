package dev.jceed.testing;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.MemoryMode;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlatformTest {
    @BackendTest
    void theInjectedCeedHasThePlatformsResourceAndMemory(Ceed ceed, Platform platform) {
        assertThat(ceed.resource()).startsWith(platform.resource());
        assumeFalse(List.of("cpu", "hip").contains(platform.name()), "the memory mode is the machine's own");

        boolean apu = platform.name().endsWith("-mi300a") || platform.name().endsWith("-apu");
        assertThat(ceed.memory()).isEqualTo(apu ? MemoryMode.UNIFIED : MemoryMode.SEPARATE);
    }

    @OnPlatform
    @ParameterizedTest
    @ValueSource(ints = {1, 1000})
    void lendableMemoryTakesAResult(int length, Ceed ceed, Platform platform) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment lent = platform.lendable(arena, length);
            CeedVector vector = ceed.vector(length);

            try (var _ = vector.borrowOutput(lent)) {
                vector.fill(2.5);
            }

            assertThat(lent.toArray(JAVA_DOUBLE)).hasSize(length).containsOnly(2.5);
        }
    }

    @BackendTest
    void aChildJvmOpensTheSamePlatform(Ceed ceed, Platform platform) throws IOException {
        List<String> command = platform.javaCommand(Child.class, "-Dresource=" + platform.resource());
        Process child = new ProcessBuilder(command).redirectErrorStream(true).start();

        assertThat(new String(child.getInputStream().readAllBytes(), UTF_8))
                .contains(Child.describe(ceed, platform.isGpu()));
    }

    static final class Child {
        private Child() {}

        public static void main(String[] arguments) {
            String resource = System.getProperty("resource");
            try (Ceed ceed = Ceed.open(resource)) {
                System.out.println(describe(ceed, resource.startsWith("/gpu")));
            }
        }

        static String describe(Ceed ceed, boolean isGpu) {
            return (isGpu ? ceed.device().name() : "the CPU") + ", " + ceed.memory() + ", "
                    + System.getProperty("jceed.cache");
        }
    }
}
