package dev.jceed.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.testing.Card;
import dev.jceed.testing.Mpirun;
import dev.jceed.testing.SimulatedNode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class NodeCheckTest {
    @Test
    @Tag("slow")
    void twoRanksOnASimulatedMi300aPassEveryCheck() {
        Mpirun.Result result =
                SimulatedNode.run(Mpirun.MPICH, 2, Card.MI300A, Main.class, "doctor", "--check", "--size", "3x2x2");

        assertThat(result.out())
                .as(result.err())
                .containsPattern("Rank 0: /gpu/hip .*MI300A.*unified memory.*MPI_LOCALRANKID=0")
                .containsPattern("Rank 1: /gpu/hip .*MI300A.*unified memory.*MPI_LOCALRANKID=1")
                .contains("GDOF/s", "All checks passed on /gpu/hip");
        assertThat(result.out().lines().filter(line -> line.contains(" ok "))).hasSize(10);
        assertThat(result.status()).isZero();
    }

    @Test
    void theOptionsOfTheCheckAreRefusedWithoutIt() {
        Outcome outcome = Outcome.of("doctor", "--backend", "/gpu/hip");

        assertThat(outcome.err()).contains("are for --check");
        assertThat(outcome.status()).isEqualTo(2);
    }
}
