package dev.jceed.fem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.internal.fem.form.NodalTransfer;
import dev.jceed.internal.fem.space.Patch;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class NodalTransferTest {
    @ParameterizedTest
    @EnumSource
    void aProlongationSamplesTheCoarseFieldAndARestrictionIsItsTranspose(Grid grid) {
        Space fine = Space.vector(grid.mesh(2), 3);
        Space coarse = fine.withDegree(1);
        int dimension = grid.dimension();
        Random random = new Random(4);
        double[] u = random.doubles(coarse.length(), -1, 2).toArray();
        double[] sharers = random.ints(fine.nodeCount(), 1, 4).asDoubleStream().toArray();
        NodalTransfer prolongation = NodalTransfer.prolongation(
                Patch.ofCells(fine.numbering()), fine.numbering(), coarse.numbering(), dimension, sharers);
        Field field = new Field(coarse, u);
        double[] places = fine.coordinates();
        double[] expected = new double[fine.length()];
        Arrays.setAll(expected, entry -> {
            int first = entry - entry % dimension;
            return field.at(Arrays.copyOfRange(places, first, first + dimension))[entry - first]
                    / sharers[entry / dimension];
        });
        try (Ceed ceed = Ceed.open("/cpu/self")) {
            CeedVector v = ceed.vector(random.doubles(fine.length(), -1, 2).toArray());
            CeedVector prolonged = ceed.vector(fine.length());
            CeedVector restricted = ceed.vector(coarse.length());

            prolongation.apply(ceed.vector(u), prolonged);
            prolongation.transposed().apply(v, restricted);

            assertThat(prolonged.toArray()).containsExactly(expected, within(1e-12));
            assertThat(restricted.dot(ceed.vector(u))).isCloseTo(prolonged.dot(v), within(1e-10));
        }
    }
}
