package dev.jceed.internal.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("t301")
class LeastSquaresTest {
    private final Random random = new Random(11);

    @Test
    void aProductIsTakenApartAgain() {
        Matrix a = random(4, 3);
        Matrix x = random(3, 5);

        assertThat(LeastSquares.solve(a, a.times(x)).orElseThrow().toArray())
                .containsExactly(x.toArray(), within(1e-13));
    }

    @Test
    void whatIsLeftOverIsOrthogonalToEveryColumn() {
        Matrix a = random(9, 4);
        Matrix b = random(9, 2);

        Matrix fit = a.times(LeastSquares.solve(a, b).orElseThrow());

        assertThat(a.transpose().times(fit).toArray())
                .containsExactly(a.transpose().times(b).toArray(), within(1e-13));
    }

    @Test
    void zerosOnTheDiagonalAndTheScaleOfTheEntriesDoNotMatter() {
        for (double scale : new double[] {1e-200, 1, 1e200}) {
            Matrix shift = new Matrix(3, 3, (row, column) -> column == (row + 1) % 3 ? scale : 0);
            Matrix x = random(3, 2);

            assertThat(LeastSquares.solve(shift, shift.times(x)).orElseThrow().toArray())
                    .containsExactly(x.toArray(), within(1e-15));
        }
    }

    @Test
    void columnsThatAreNotIndependentHaveNoAnswer() {
        assertThat(LeastSquares.solve(random(6, 2).times(random(2, 3)), random(6, 1)))
                .isEmpty();
        assertThat(LeastSquares.solve(random(2, 3), random(2, 1))).isEmpty();
        assertThat(LeastSquares.solve(new Matrix(3, 2, (_, _) -> 0), random(3, 1)))
                .isEmpty();
    }

    private Matrix random(int rows, int columns) {
        return new Matrix(rows, columns, (_, _) -> random.nextDouble(-1, 1));
    }
}
