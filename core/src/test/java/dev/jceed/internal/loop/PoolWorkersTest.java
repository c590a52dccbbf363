package dev.jceed.internal.loop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PoolWorkersTest {
    private static final long MUCH_WORK = 1 << 30;

    private final Workers workers = new PoolWorkers(5);

    @Test
    void eachIndexRunsOnceAndHelpersJoinALongLoop() {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        for (int count : new int[] {0, 1, 7, 1013, 100_003}) {
            AtomicIntegerArray visits = new AtomicIntegerArray(count);

            workers.share(count, MUCH_WORK, (from, to) -> {
                threads.add(Thread.currentThread());
                LockSupport.parkNanos(100_000);
                IntStream.range((int) from, (int) to).forEach(visits::incrementAndGet);
            });

            assertThat(IntStream.range(0, count).map(visits::get)).allMatch(times -> times == 1);
        }
        assertThat(threads).hasSizeBetween(2, 5);
    }

    @Test
    void aFailureReachesTheCallerAfterEveryThreadHasLeftTheLoop() {
        AtomicInteger inside = new AtomicInteger();

        assertThatThrownBy(() -> workers.share(512, MUCH_WORK, (from, _) -> {
                    inside.incrementAndGet();
                    LockSupport.parkNanos(100_000);
                    inside.decrementAndGet();
                    if (from == 400) {
                        throw new ArithmeticException("at 400");
                    }
                }))
                .hasMessage("at 400");
        assertThat(inside).hasValue(0);
    }

    @Test
    void aLoopMayStartAnotherAndAnInterruptStaysPending() {
        AtomicInteger total = new AtomicInteger();
        Thread.currentThread().interrupt();

        workers.share(
                64,
                MUCH_WORK,
                (_, _) -> workers.share(1000, MUCH_WORK, (from, to) -> total.addAndGet((int) (to - from))));

        assertThat(Thread.interrupted()).isTrue();
        assertThat(total).hasValue(64_000);
    }
}
