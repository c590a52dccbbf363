package examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jceed.Ceed;
import dev.jceed.fem.Deformation;
import dev.jceed.fem.Tensor;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.OneTier;
import dev.jceed.testing.Platform;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class Example6RubberTest {
    @Test
    void theLawsWorkIsTheMooneyRivlinEnergy() {
        Random random = new Random(1);
        Tensor gradient = Tensor.of((_, _) -> random.nextDouble(-0.3, 0.4));
        Tensor f = gradient.plusIdentity(1);
        Tensor c = f.transpose().times(f);
        double logJ = Math.log(f.determinant());
        double second = (c.trace() * c.trace() - c.dot(c)) / 2;

        assertThat(Example6Rubber.MOONEY_RIVLIN.energy(gradient))
                .isCloseTo(0.15 * (c.trace() - 3) + 0.05 * (second - 3) - 0.5 * logJ + 2 * logJ * logJ, within(1e-13));
    }

    @BackendTest
    @OneTier
    @Tag("extended")
    void theTwistedBlockPullsOnBothEndsAlike(Ceed ceed, Platform platform) {
        assumeTrue(platform.tier().equals("gen") && platform.simulation().isEmpty(), "it would be slow here");

        Deformation end = Example6Rubber.twisted(ceed, 2);

        // A finer mesh gives 0.4123.
        assertThat(end.reaction("xmax")).containsExactly(new double[] {0.4123, 0, 0}, within(0.01));
        assertThat(end.reaction("xmin")[0]).isCloseTo(-end.reaction("xmax")[0], within(1e-7));
    }
}
