package dev.jceed.internal.assembly;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.jceed.internal.model.Matrix;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EigenpairsTest {
    private final Random random = new Random(304);

    private Matrix indefinite(int size) {
        Matrix half = new Matrix(size, size, (_, _) -> random.nextDouble(-1, 1));
        return new Matrix(size, size, (row, column) -> half.at(row, column) + half.at(column, row));
    }

    private Matrix gram(int rows, int size) {
        Matrix table = new Matrix(rows, size, (_, _) -> random.nextDouble(-1, 1));
        return table.transpose().times(table);
    }

    private static Matrix diagonal(double[] values) {
        return new Matrix(values.length, values.length, (row, column) -> row == column ? values[row] : 0);
    }

    private static void assertClose(Matrix actual, Matrix expected) {
        assertThat(actual.toArray()).containsExactly(expected.toArray(), within(1e-13 * expected.largest()));
    }

    @Tag("t304")
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4, 9, 20})
    void orthonormalVectorsAndTheirValuesRebuildASymmetricMatrix(int size) {
        Matrix matrix = indefinite(size);

        DenseEigenpairs pairs = DenseEigenpairs.of(matrix);

        Matrix x = pairs.vectors();
        assertClose(x.transpose().times(x), Matrix.identity(size));
        assertClose(x.times(diagonal(pairs.values())).times(x.transpose()), matrix);
    }

    @Test
    @Tag("t304")
    void aSecondDifferenceWhoseDiagonalEntriesAreEqualHasItsKnownSpectrum() {
        Matrix matrix = new Matrix(7, 7, (row, column) -> row == column ? 2 : Math.abs(row - column) == 1 ? -1 : 0);
        double[] known = IntStream.rangeClosed(1, 7)
                .mapToDouble(k -> 2 - 2 * Math.cos(k * Math.PI / 8))
                .toArray();

        assertThat(Arrays.stream(DenseEigenpairs.of(matrix).values()).sorted().toArray())
                .containsExactly(known, within(1e-14));
    }

    @Tag("t305")
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4, 9, 20})
    void generalisedVectorsMakeTheMassTheIdentityAndTheStiffnessDiagonal(int size) {
        Matrix mass = gram(3 * size, size);
        Matrix stiffness = indefinite(size);

        DenseEigenpairs pairs = DenseEigenpairs.of(stiffness, mass).orElseThrow();

        Matrix x = pairs.vectors();
        assertClose(x.transpose().times(mass).times(x), Matrix.identity(size));
        assertClose(x.transpose().times(stiffness).times(x), diagonal(pairs.values()));
    }

    @Test
    void aMassThatIsNotPositiveDefiniteHasNoPairs() {
        assertThat(DenseEigenpairs.of(indefinite(5), gram(4, 5))).isEmpty();
        assertThat(DenseEigenpairs.of(indefinite(2), diagonal(new double[] {1, -1})))
                .isEmpty();
        assertThat(DenseEigenpairs.of(indefinite(1), diagonal(new double[] {Double.NaN})))
                .isEmpty();
    }
}
