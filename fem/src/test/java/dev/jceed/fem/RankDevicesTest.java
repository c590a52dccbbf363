package dev.jceed.fem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.testing.Card;
import dev.jceed.testing.Mpirun;
import dev.jceed.testing.SimulatedNode;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class RankDevicesTest {
    @ParameterizedTest
    @CsvSource({"MPICH, MI300A", "OPEN_MPI, MI250X"})
    void fourRanksComputeOnFourDevicesEachOnItsOwn(Mpirun mpirun, Card card) {
        Mpirun.Result result = SimulatedNode.run(mpirun, 4, card, RankDevicesTest.class);

        assertThat(result.err()).isEmpty();
        assertThat(result.out().lines()).containsExactlyInAnyOrder("0 on [0]", "1 on [1]", "2 on [2]", "3 on [3]");
        assertThat(result.status()).isZero();
    }

    @Test
    void anExplicitDeviceWins() {
        Mpirun.Result result = SimulatedNode.run(Mpirun.MPICH, 2, Card.MI300A, RankDevicesTest.class, 3, 0);

        assertThat(result.out().lines()).as(result.err()).containsExactlyInAnyOrder("0 on [3]", "1 on [0]");
    }

    /** The arguments, if any, are the ranks' devices. */
    public static void main(String[] arguments) {
        Ranks ranks = Ranks.world();
        try (Ceed ceed = Ceed.open(arguments.length == 0 ? "auto" : "auto:device_id=" + arguments[ranks.rank()])) {
            CeedVector part = ceed.vector(part(ranks.rank()));
            double expected = IntStream.range(0, ranks.count())
                    .mapToObj(RankDevicesTest::part)
                    .flatMapToDouble(Arrays::stream)
                    .map(value -> value * value)
                    .sum();
            assertThat(ranks.sum(part.dot(part))).isCloseTo(expected, within(1e-11));
        }
        System.out.print(ranks.rank() + " on " + SimulatedNode.usedDevices() + "\n");
    }

    private static double[] part(int rank) {
        return new SplittableRandom(rank).doubles(300 + rank, -1, 2).toArray();
    }
}
