package dev.jceed.internal.cache;

import static dev.jceed.internal.cache.EchoCompiler.ENTRY_BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.internal.vendor.ChildJvm;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SharedCacheTest {
    private static final List<String> QUICK = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
    private static final int SOURCES = 12;

    @TempDir
    Path folder;

    /** Loads random sources and prints how many it compiled. Arguments: folder, room in entries, seed, loads. */
    static final class User {
        public static void main(String[] arguments) {
            KernelCache cache = new KernelCache(Path.of(arguments[0]), Long.parseLong(arguments[1]) * ENTRY_BYTES);
            EchoCompiler compiler = new EchoCompiler("1.0");
            new Random(Long.parseLong(arguments[2]))
                    .ints(Long.parseLong(arguments[3]), 0, SOURCES)
                    .forEach(source -> compiler.load(cache, "source " + source));
            System.out.println("compiled " + compiler.compilations + ".");
        }
    }

    /** Takes the lock of a source, says so, and compiles it once its input ends. Arguments: folder, source. */
    static final class Holder {
        public static void main(String[] arguments) throws IOException {
            DiskStore disk = new DiskStore(Path.of(arguments[0]), 1 << 20);
            Key key = Key.of("1.0", "sm_90", arguments[1]);
            try (var _ = disk.lock(key)) {
                System.out.println("locked");
                System.in.transferTo(OutputStream.nullOutputStream());
                disk.write(
                        key,
                        new EchoCompiler("1.0").compile(arguments[1], "sm_90").code());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aProcessWaitsForAnothersCompilationAndTakesOverIfThatIsKilled(boolean killed) throws Exception {
        Process holder = ChildJvm.of(QUICK, Holder.class, folder, "a").start();
        try {
            assertThat(holder.inputReader().lines().anyMatch("locked"::equals)).isTrue();
            EchoCompiler compiler = new EchoCompiler("1.0");
            FutureTask<Boolean> load = new FutureTask<>(() -> compiler.load(new KernelCache(folder, 1 << 20), "a"));
            Thread waiter = Thread.ofPlatform().start(load);
            while (waiter.getState() != Thread.State.TIMED_WAITING && !load.isDone()) {
                Thread.sleep(1);
            }
            waiter.interrupt();
            assertThat(compiler.compilations).hasValue(0);

            if (killed) {
                holder.toHandle().destroyForcibly();
            } else {
                holder.getOutputStream().close();
            }

            assertThat(load.get()).isEqualTo(killed);
            try (Stream<Path> files = Files.list(folder)) {
                assertThat(files).singleElement().asString().endsWith(".kernel");
            }
        } finally {
            holder.destroyForcibly();
        }
    }

    @Test
    void aLockThatIsNeverFreedHoldsNobodyUpForGood() throws IOException {
        Path file = folder.resolve("a.lock");
        try (var _ = CompilationLock.acquire(file, Duration.ZERO);
                var _ = CompilationLock.acquire(file, Duration.ofMillis(20))) {
            assertThat(file).exists();
        }
        assertThat(file).doesNotExist();
    }

    @Test
    void threadsThatWantTheSameKernelsCompileEachOnce() throws Exception {
        KernelCache cache = new KernelCache(folder, 1 << 20);
        EchoCompiler compiler = new EchoCompiler("1.0");
        CyclicBarrier together = new CyclicBarrier(16);
        Callable<Integer> user = () -> {
            together.await();
            int compiled = 0;
            for (int source = 0; source < SOURCES; source++) {
                compiled += compiler.load(cache, "source " + source) ? 1 : 0;
            }
            return compiled;
        };
        int reported = 0;
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            for (Future<Integer> result : threads.invokeAll(Collections.nCopies(16, user))) {
                reported += result.get();
            }
        }
        assertThat(reported).isEqualTo(SOURCES);
        assertThat(compiler.compilations).hasValue(SOURCES);
    }

    @Test
    @Tag("extended")
    void processesThatEvictEachOthersKernelsAllLoadTheRightCode() throws Exception {
        List<Process> users = new ArrayList<>();
        for (int seed = 0; seed < 6; seed++) {
            users.add(ChildJvm.of(QUICK, User.class, folder.resolve("new"), 4, seed, 300)
                    .start());
        }
        for (Process user : users) {
            assertThat(ChildJvm.output(user)).startsWith("compiled");
        }
        try (Stream<Path> files = Files.list(folder.resolve("new"))) {
            assertThat(files)
                    .hasSizeBetween(1, 4)
                    .allMatch(file -> file.toString().endsWith(".kernel"));
        }
    }

    @Test
    void aReadOnlyFolderServesWhatItHasAndWarnsOnce() throws Exception {
        KernelCache cache = new KernelCache(folder, 1 << 20);
        for (int source = 0; source < 5; source++) {
            new EchoCompiler("1.0").load(cache, "source " + source);
        }
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("r-x------"));
        ProcessBuilder user = ChildJvm.of(QUICK, User.class, folder, 100, 1, 200);
        if (Files.isWritable(folder)) {
            // Root ignores permissions unless it gives up the capability to do so.
            user.command().addAll(0, List.of("setpriv", "--inh-caps=-dac_override", "--bounding-set=-dac_override"));
        }
        assertThat(ChildJvm.output(user.start()))
                .contains("compiled " + (SOURCES - 5) + ".")
                .containsOnlyOnce("AccessDeniedException");
    }
}
