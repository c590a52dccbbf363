package dev.jceed.internal.fem.ranks;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.fem.Ranks;
import dev.jceed.internal.bindings.mpi.JvmSignals;
import dev.jceed.testing.Mpirun;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@EnabledOnOs(OS.LINUX)
class StartTest {
    private static final String ALONE = "ran as 0 of 1 without MPI";

    @TempDir
    Path empty;

    @Test
    void withoutALauncherNoMpiIsLoaded() {
        assertThat(Mpirun.alone(Map.of(), StartTest.class)).isEqualTo(new Mpirun.Result(0, ALONE + "\n", ""));
    }

    @Test
    void aBatchScriptIsNoLauncher() {
        Map<String, String> batch = Map.of("SLURM_PROCID", "0", "SLURM_NTASKS", "8");

        assertThat(Mpirun.alone(batch, StartTest.class).out().lines()).containsExactly(ALONE);
    }

    @ParameterizedTest
    @EnumSource
    @Tag("extended")
    void underALauncherMpiIsLoaded(Mpirun mpirun) {
        assertThat(mpirun.run(2, StartTest.class).out().lines())
                .containsExactlyInAnyOrder("ran as 0 of 2 with MPI", "ran as 1 of 2 with MPI");
    }

    @ParameterizedTest
    @EnumSource
    void oneRankNeedsNoMpi(Mpirun mpirun) {
        assertThat(mpirun.run(1, StartTest.class).out().lines()).containsExactly(ALONE);
    }

    @ParameterizedTest
    @EnumSource
    void copiesRunOnlyWhenAskedFor(Mpirun mpirun) {
        Mpirun.Result result = mpirun.run(2, Map.of("JCEED_MPI", "off"), List.of(), StartTest.class);

        assertThat(result.out().lines()).containsExactly(ALONE, ALONE);
        assertThat(result.status()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    @Tag("extended")
    void aMissingLibraryStopsTheRunWithThePathsTried(Mpirun mpirun) {
        assertStopped(
                mpirun.run(2, Map.of("JCEED_MPI_PATH", empty.toString()), List.of(), StartTest.class),
                "of 2. No usable",
                "JCEED_MPI_PATH is set",
                empty.toString());
    }

    @ParameterizedTest
    @CsvSource({"MPICH, openmpi", "OPEN_MPI, mpich"})
    @Tag("extended")
    void anotherLaunchersMpiStopsTheRun(Mpirun mpirun, String other) {
        Map<String, String> variables = Map.of("JCEED_MPI", other, "OMPI_MCA_ess_singleton_isolated", "1");

        assertStopped(mpirun.run(2, variables, List.of(), StartTest.class), "is not this launcher's MPI");
    }

    @Test
    void srunWithNoProcessManagerStopsTheRun() {
        Map<String, String> task = Map.of("SLURM_STEP_NUM_TASKS", "4", "SLURM_PROCID", "2", "UCX_TLS", "self,sm");

        assertStopped(Mpirun.alone(task, StartTest.class), "srun started this process as rank 2 of 4");
    }

    @Test
    void anUnknownChoiceStopsTheRun() {
        assertStopped(
                Mpirun.MPICH.run(2, Map.of("JCEED_MPI", "lam"), List.of(), StartTest.class),
                "JCEED_MPI is 'lam', and must be off, mpich or openmpi");
    }

    /** The limit on the start is longer than the fixture waits, so it is not what ends the run. */
    @ParameterizedTest
    @EnumSource
    @Tag("extended")
    void aRankThatEndsBeforeItStartsMpiEndsTheOthers(Mpirun mpirun) {
        assertStopped(mpirun.run(2, OneStaysAway.class), "ended before it started MPI");
    }

    @Test
    @Tag("extended")
    void aProgramThatStartsMpiItselfAlsoEndsIt() {
        Mpirun.Result result = Mpirun.OPEN_MPI.run(2, OwnMpi.class);

        assertThat(result.err()).isEmpty();
        assertThat(result.out().lines()).containsExactlyInAnyOrder("ran as 0 of 2 with MPI", "ran as 1 of 2 with MPI");
        assertThat(result.status()).isZero();
    }

    private static void assertStopped(Mpirun.Result result, String... cause) {
        assertThat(result.err()).contains(cause);
        assertThat(result.out()).doesNotContain("ran as");
        assertThat(result.status()).isNotZero();
    }

    public static void main(String[] arguments) throws IOException {
        Ranks ranks = Ranks.world();
        boolean loaded = Files.readString(Path.of("/proc/self/maps")).contains("/libmpi");
        System.out.print(
                "ran as " + ranks.rank() + " of " + (int) ranks.sum(1) + (loaded ? " with MPI\n" : " without MPI\n"));
    }

    static final class OwnMpi {
        public static void main(String[] arguments) throws Throwable {
            SymbolLookup mpi = JvmSignals.keptDuring(() -> SymbolLookup.libraryLookup("libmpi.so.40", Arena.global()));
            MethodHandle init = Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS));
            MethodHandle finish = Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_INT));
            assertThat((int) init.invokeExact(mpi.find("MPI_Init").orElseThrow(), NULL, NULL))
                    .isZero();
            StartTest.main(arguments);
            assertThat((int) finish.invokeExact(mpi.find("MPI_Finalize").orElseThrow()))
                    .isZero();
        }
    }

    static final class OneStaysAway {
        /** The other waits until it has gone, since Open MPI itself reports a rank that leaves later. */
        public static void main(String[] arguments) throws IOException, InterruptedException {
            if (Launch.of(System.getenv()).orElseThrow().rank() == 0) {
                ProcessHandle launcher = ProcessHandle.current().parent().orElseThrow();
                while (launcher.children().filter(StartupWatchdog::isRunning).count() > 1) {
                    Thread.sleep(20);
                }
                StartTest.main(arguments);
            }
        }
    }
}
