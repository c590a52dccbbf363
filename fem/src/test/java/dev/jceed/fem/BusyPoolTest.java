package dev.jceed.fem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.jceed.Ceed;
import dev.jceed.internal.loop.PoolWorkers;
import java.lang.ref.WeakReference;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;

/** The application keeps every thread of Java's common pool busy, so no task that jceed gives it ever runs. */
@Timeout(value = 60, threadMode = ThreadMode.SEPARATE_THREAD)
class BusyPoolTest {
    private final int threads = ForkJoinPool.getCommonPoolParallelism();
    private final Semaphore release = new Semaphore(0);

    @BeforeEach
    void occupyThePool() throws InterruptedException {
        CountDownLatch occupied = new CountDownLatch(threads);
        for (int i = 0; i < threads; i++) {
            ForkJoinPool.commonPool().execute(() -> {
                occupied.countDown();
                release.acquireUninterruptibly();
            });
        }
        occupied.await();
    }

    @AfterEach
    void freeThePool() {
        release.release(threads);
    }

    @Test
    void aSolidIsSolved() {
        Solid bar = Solid.on(Mesh.box(CellShape.HEXAHEDRON, 2, 1, 1), 1, Material.linear(200, 0))
                .clamp("xmin")
                .traction("xmax", 3, 0, 0);

        try (Ceed ceed = Ceed.open("/cpu/self/ref")) {
            assertThat(bar.solve(ceed).maxDisplacement()).isCloseTo(3.0 / 200, within(1e-8));
        }
    }

    @Test
    void theWaitingTasksKeepNoMeshAlive() {
        WeakReference<double[]> coordinates =
                new WeakReference<>(Space.scalar(triangle(), 2).mesh().data().coordinates());

        assertIsCollected(coordinates);
    }

    private static Mesh triangle() {
        return Mesh.builder(2, 0, 0, 2, 0, 0.5, 1)
                .cells(CellShape.TRIANGLE, 0, 1, 2)
                .build();
    }

    @Test
    void theWaitingTasksKeepNoArrayOfALoopAlive() {
        assertIsCollected(fillSlowly());
    }

    /** The loop takes long enough to ask the pool for help. */
    private static WeakReference<long[]> fillSlowly() {
        long[] ends = new long[100];
        new PoolWorkers(4).share(ends.length, 1 << 30, (from, to) -> {
            LockSupport.parkNanos(200_000);
            ends[(int) from] = to;
        });
        return new WeakReference<>(ends);
    }

    private static void assertIsCollected(WeakReference<?> reference) {
        for (int i = 0; i < 5 && !reference.refersTo(null); i++) {
            System.gc();
        }
        assertThat(reference.refersTo(null)).as("collected").isTrue();
    }
}
