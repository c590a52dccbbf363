package dev.jceed.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.fem.Ranks;
import dev.jceed.testing.Mpirun;
import java.lang.System.Logger.Level;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** What all commands do alike under mpirun. */
@Tag("slow")
class LauncherTest {
    @ParameterizedTest
    @EnumSource
    void doctorReportsOnceAndCountsTheRanks(Mpirun mpirun) {
        Outcome outcome = Outcome.onRanks(mpirun, 3, "doctor");

        assertThat(outcome.err()).isEmpty();
        assertThat(outcome.out()).containsOnlyOnce("MPI works on 3 ranks").containsOnlyOnce("/cpu/self/ref: available");
        assertThat(outcome.status()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void badUsageIsExplainedOnce(Mpirun mpirun) {
        Outcome outcome = Outcome.onRanks(mpirun, 3, "bp", "--degre", "2");

        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.err()).containsOnlyOnce("jceed: Unknown option").containsOnlyOnce("Try 'jceed bp --help'.");
        assertThat(outcome.status()).isEqualTo(2);
    }

    @Test
    void onlyTheFirstRankPrintsWarnsAndLogs() {
        Outcome outcome = Outcome.of(Mpirun.MPICH.run(3, Chatter.class, "nothing"));

        assertThat(outcome.lines()).containsExactly("result of 0");
        assertThat(outcome.err().lines()).containsExactly("warning of 0", "chatter: log of 0");
        assertThat(outcome.status()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "MPICH, input, 2, [rank 1] chatter: a bad cell",
        "OPEN_MPI, fault, 1, [rank 1] java.lang.ArithmeticException: a fault of ours"
    })
    void aFailureOnASilentRankIsPrintedOnceAndEndsTheOthers(Mpirun mpirun, String kind, int status, String message) {
        Outcome outcome = Outcome.of(mpirun.run(3, Chatter.class, kind));

        assertThat(outcome.err()).containsOnlyOnce(message);
        assertThat(outcome.status()).isEqualTo(status);
    }

    @Command(name = "chatter")
    static final class Chatter implements Runnable {
        @Spec
        private CommandSpec spec;

        @Parameters
        private String failure;

        public static void main(String[] arguments) {
            Conventions.runAndExit(Conventions.commandLine(new Chatter()), arguments);
        }

        @Override
        public void run() {
            Ranks ranks = Ranks.world();
            spec.commandLine().getOut().println("result of " + ranks.rank());
            spec.commandLine().getErr().println("warning of " + ranks.rank());
            System.getLogger("dev.jceed").log(Level.WARNING, "log of " + ranks.rank());
            if (ranks.rank() == 1 && failure.equals("input")) {
                throw new IllegalArgumentException("a bad cell");
            }
            if (ranks.rank() == 1 && failure.equals("fault")) {
                throw new ArithmeticException("a fault of ours");
            }
            ranks.sum(1);
        }
    }
}
