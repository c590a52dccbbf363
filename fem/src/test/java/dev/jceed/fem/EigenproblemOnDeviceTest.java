package dev.jceed.fem;

import static dev.jceed.fem.EigenproblemTest.check;
import static dev.jceed.fem.EigenproblemTest.dense;
import static dev.jceed.fem.EigenproblemTest.problem;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.jceed.Ceed;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.OneTier;
import java.util.Random;

/** The eigensolver on each platform. */
class EigenproblemOnDeviceTest {
    private final Random random = new Random(5);

    @BackendTest
    @OneTier
    void thePairsAreThoseOfTheDenseProblemWithoutItsFixedEntriesAndNothingElseIsKept(Ceed ceed) {
        HostMatrix k = HostMatrix.random(random, 16, 0);
        HostMatrix m = HostMatrix.random(random, 16, 0);
        int[] fixed = {7, 0, 12, 7};
        Eigenproblem problem = problem(ceed, k, m).fixed(fixed).preconditioner(Jacobi.of(ceed, k.diagonalOn(ceed)));
        long before = ceed.usage().bytes();

        Eigenpairs pairs = problem.lowest(2);

        check(pairs, k, m, dense(k, m, 2, fixed), fixed);
        pairs.close();
        assertThat(ceed.usage().bytes()).isEqualTo(before);
        assertThatIllegalStateException().isThrownBy(() -> pairs.vector(0)).withMessageContaining("closed");
    }
}
