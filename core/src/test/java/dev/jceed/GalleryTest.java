package dev.jceed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.jceed.internal.gpu.source.PhysicsSource;
import dev.jceed.internal.ir.Interpreter;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GalleryTest {
    private final Random random = new Random(1);

    /** The Jacobian is L U with a unit diagonal in L, so its determinant is the product of U's diagonal. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void massAndPoissonGiveThePhysicalIntegrands(int dim) {
        double[] factors = random.doubles((long) dim * dim, 0.5, 1.5).toArray();
        double[] dx = new double[dim * dim];
        double[] weight = {0.7};
        double volume = weight[0];
        for (int d = 0; d < dim; d++) {
            volume *= factors[d * dim + d];
            for (int c = 0; c < dim; c++) {
                for (int k = 0; k <= Math.min(d, c); k++) {
                    dx[d * dim + c] += (k == d ? 1 : factors[d * dim + k]) * factors[k * dim + c];
                }
            }
        }
        double[] mass = apply(Gallery.massBuild(dim), dx, weight);
        assertThat(apply(Gallery.mass(2), new double[] {3, -5}, mass))
                .containsExactly(new double[] {3 * volume, -5 * volume}, within(1e-13));

        // Two components with physical gradients g, tested against a function with physical gradient h.
        double[][] g = {random.doubles(dim).toArray(), random.doubles(dim).toArray()};
        double[] h = random.doubles(dim).toArray();
        double[] du = new double[2 * dim];
        Arrays.setAll(du, slot -> dot(dx, slot / 2 * dim, g[slot % 2]));
        double[] dv = apply(Gallery.poisson(dim, 2), du, apply(Gallery.poissonBuild(dim), dx, weight));
        for (int c = 0; c < 2; c++) {
            double integrand = 0;
            for (int d = 0; d < dim; d++) {
                integrand += dot(dx, d * dim, h) * dv[2 * d + c];
            }
            assertThat(integrand).isCloseTo(volume * dot(g[c], 0, h), within(1e-12));
        }
    }

    @Test
    void symmetricDataHoldsTheDiagonalAndThenTheEntries12And02And01() {
        double[] du = {1, 10, 100};
        assertThat(apply(Gallery.poisson(3, 1), du, new double[] {1, 2, 3, 4, 5, 6}))
                .containsExactly(561, 426, 345);
        assertThat(apply(Gallery.poisson(2, 1), du, new double[] {1, 2, 3})).containsExactly(31, 23);
    }

    @Test
    void theIdentityCopiesWithNoArithmetic() {
        double[] values = random.doubles(300).toArray();
        QFunction identity = Gallery.identity(300, Eval.INTERP, Eval.NONE);
        assertThat(apply(identity, values)).isEqualTo(values);
        assertThat(identity.definition.physics().program().operationCount()).isZero();
    }

    @Test
    void theGalleryIsStraightLineArithmeticWithNothingToSpare() {
        for (int dim = 1; dim <= 3; dim++) {
            for (QFunction function : List.of(
                    Gallery.massBuild(dim),
                    Gallery.poissonBuild(dim),
                    Gallery.mass(dim),
                    Gallery.poisson(dim, 3),
                    Gallery.identityToScalar(dim, Eval.NONE, Eval.NONE),
                    Gallery.scale(dim, Eval.NONE, Eval.NONE),
                    Gallery.scaleByScalar(dim, Eval.NONE, Eval.NONE))) {
                assertThat(PhysicsSource.print(function.definition.physics().program()))
                        .doesNotContain("0.0", "1.0", "if ", "for ", "?", "physics_");
            }
        }
        assertThat(Gallery.poisson(3, 3).definition.physics().program().operationCount())
                .isEqualTo(9 * 5);
    }

    @Test
    void aBadDimensionOrCountIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Gallery.massBuild(4))
                .withMessageContaining("not 4");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Gallery.poisson(0, 1))
                .withMessageContaining("1, 2 or 3");
        assertThatIllegalArgumentException().isThrownBy(() -> Gallery.mass(0)).withMessageContaining("components");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Gallery.scaleByScalar(0, Eval.NONE, Eval.NONE))
                .withMessageContaining("input");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Gallery.identityToScalar(2, Eval.NONE, Eval.WEIGHT))
                .withMessageContaining("WEIGHT");
    }

    private static double dot(double[] a, int offset, double[] b) {
        double sum = 0;
        for (int i = 0; i < b.length; i++) {
            sum += a[offset + i] * b[i];
        }
        return sum;
    }

    private static double[] apply(QFunction function, double[]... inputs) {
        double[][] fields = Arrays.copyOf(inputs, inputs.length + 1);
        fields[inputs.length] =
                new double[function.definition.fields().getLast().size()];
        new Interpreter(function.definition.physics().program(), new double[0]).run(fields);
        return fields[inputs.length];
    }
}
