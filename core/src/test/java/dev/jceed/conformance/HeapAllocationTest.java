package dev.jceed.conformance;

import static dev.jceed.conformance.Entries.assertClose;
import static dev.jceed.conformance.Entries.lend;
import static dev.jceed.conformance.Entries.valuesIn;
import static dev.jceed.conformance.Entries.valuesOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.ThreadMXBean;
import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Operator;
import dev.jceed.device.DeviceBuffer;
import dev.jceed.device.DeviceStream;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.Platform;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** What a solver does in every iteration must not feed the garbage collector. */
@Tag("rule7")
class HeapAllocationTest {
    private static final int BATCH = 100;
    private static final int MOST_BATCHES = 1000;

    private final Mixer mixer = new Mixer(71, 1);
    private Operator operator;
    private CeedVector u;
    private CeedVector v;

    @BeforeEach
    void build(Ceed ceed, Platform platform) {
        assumeTrue(platform.isGpu(), "an apply on the CPU allocates a few small objects");
        operator = mixer.build(ceed);
        u = ceed.vector(mixer.u);
        v = ceed.vector(mixer.length);
    }

    @BackendTest
    void aWarmApplyAllocatesNothingAlsoIfItsPhysicsCanFail(Ceed ceed) {
        Operator fragile = Fragile.build(ceed, mixer, "fragile", Arena.global());
        CeedVector between = ceed.vector(mixer.length);

        assertAllocatesNothingOnceWarm(() -> {
            fragile.apply(u, between);
            operator.apply(between, v);
        });

        assertClose(v.toArray(), mixer.answer(Fragile.answer(Fragile.TABLE, mixer.u)));
    }

    @BackendTest
    void anApplyOnLoansOfHostMemoryAllocatesNothing(Platform platform) {
        try (Arena arena = Arena.ofShared()) {
            MemorySegment longer = lend(platform, arena, Arrays.copyOf(mixer.u, mixer.length + 1));
            MemorySegment y = platform.lendable(arena, mixer.length);

            assertAllocatesNothingOnceWarm(() -> {
                try (var _ = u.borrowInput(longer);
                        var _ = v.borrowOutput(y)) {
                    operator.apply(u, v);
                }
            });

            assertClose(valuesIn(y), mixer.answer(mixer.u));
        }
    }

    @BackendTest
    void anApplyOnLoansOfDeviceMemoryAllocatesNothing(Ceed ceed) {
        DeviceStream owner = ceed.device().createStream();
        DeviceBuffer x = Entries.buffer(ceed.device(), Arena.global(), mixer.u);
        DeviceBuffer y = ceed.device().allocate(mixer.bytes());

        assertAllocatesNothingOnceWarm(() -> {
            try (var _ = u.borrowInput(x, owner);
                    var _ = v.borrowOutput(y, owner)) {
                operator.apply(u, v);
            }
        });

        assertClose(valuesOf(y), mixer.answer(mixer.u));
    }

    /** The JVM allocates while it links and compiles the calls, for a time that depends on the machine. */
    static void assertAllocatesNothingOnceWarm(Runnable step) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        assertThat(threads.getCurrentThreadAllocatedBytes())
                .as("the JVM's count")
                .isPositive();
        long bytes = -1;
        for (int batch = 0; batch < MOST_BATCHES && bytes != 0; batch++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < BATCH; i++) {
                step.run();
            }
            bytes = threads.getCurrentThreadAllocatedBytes() - before;
        }
        assertThat(bytes).as("bytes allocated by %d warm steps", BATCH).isZero();
    }
}
