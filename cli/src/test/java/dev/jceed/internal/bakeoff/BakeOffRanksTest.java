package dev.jceed.internal.bakeoff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.Ceed;
import dev.jceed.Operator;
import dev.jceed.testing.Card;
import dev.jceed.testing.Mpirun;
import dev.jceed.testing.SimulatedNode;
import java.lang.foreign.Arena;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The bake-off on several ranks gives libCEED's check values. */
@Tag("slow")
class BakeOffRanksTest {
    @ParameterizedTest
    @CsvSource({"MPICH, 2, 3", "OPEN_MPI, 3, 2", "MPICH, 4, 1"})
    void everyTaskGivesTheCheckValues(Mpirun mpirun, int ranks, int degree) {
        assertRan(mpirun.run(ranks, BakeOffRanksTest.class, degree), ranks);
    }

    @ParameterizedTest
    @CsvSource({"MPICH, MI300A", "OPEN_MPI, MI250X"})
    void soDoFourSimulatedDevices(Mpirun mpirun, Card card) {
        assertRan(SimulatedNode.run(mpirun, 4, card, BakeOffRanksTest.class, 2, 4), 4);
    }

    private static void assertRan(Mpirun.Result result, int ranks) {
        assertThat(result.status()).as(result.err()).isZero();
        assertThat(result.out().lines()).hasSize(ranks).allMatch(line -> line.matches("[1-9][0-9]* matched"));
    }

    /** Takes a degree, and perhaps the number of the only problem. */
    public static void main(String[] arguments) {
        int matched = 0;
        try (Ceed ceed = Ceed.open("auto")) {
            for (Task task : List.of(Task.APPLY, Task.DIAGONAL, Task.MATRIX)) {
                for (Reference reference : Reference.small(task)) {
                    if (reference.degree() == Integer.parseInt(arguments[0])
                            && (arguments.length == 1
                                    || reference.problem().number() == Integer.parseInt(arguments[1]))) {
                        check(
                                ceed,
                                reference,
                                reference.posed(
                                        matched % 2 == 0 ? Geometry.STORED : Geometry.ONTHEFLY,
                                        matched / 2 % 2 == 0 ? Layout.INTERLEAVED : Layout.BLOCKED));
                        matched++;
                    }
                }
            }
        }
        System.out.print(matched + " matched\n");
    }

    private static void check(Ceed ceed, Reference reference, Case posed) {
        try (Arena arena = Arena.ofConfined()) {
            BakeOff bakeOff = new BakeOff(ceed, posed, arena);
            try (Operator operator = bakeOff.newOperator()) {
                bakeOff.perform(operator);
                reference.assertMatchedBy(posed, bakeOff.checkValues());
            }
        }
    }
}
