package dev.jceed.fem;

import static dev.jceed.Eval.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Operator;
import dev.jceed.QFunction;
import dev.jceed.Restriction;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Functions of eigenvalues, on tensors that are made from known eigenvalues and eigenvectors. */
class TensorFunctionsTest {
    private interface TensorFunction extends Serializable {
        Tensor of(Tensor argument);
    }

    private final Random random = new Random(3);

    private Tensor rotation() {
        Tensor w = Tensor.of((_, _) -> random.nextDouble(-2, 2));
        Tensor skew = w.minus(w.transpose());
        return skew.plusIdentity(1).times(skew.times(-1).plusIdentity(1).inverse());
    }

    private static Tensor turned(Tensor q, Tensor.Entries entries) {
        return q.times(Tensor.of(entries)).times(q.transpose());
    }

    private static double largest(Tensor t) {
        return Arrays.stream(entries(t)).map(Math::abs).max().orElseThrow();
    }

    private static double[] entries(Tensor t) {
        return IntStream.range(0, 9).mapToDouble(k -> t.get(k / 3, k % 3)).toArray();
    }

    private static double distance(Tensor a, Tensor b) {
        return largest(a.minus(b)) / largest(b);
    }

    @Test
    void theValueHasTheSameEigenvectorsAndTheMappedEigenvalues() {
        for (int trial = 0; trial < 3000; trial++) {
            double scale = Math.pow(10, random.nextInt(-200, 200));
            double base = random.nextInt(2);
            double[] values = random.doubles(3, -1, 1)
                    .map(x -> scale * (base + x * Math.pow(10, -random.nextInt(6) * random.nextInt(4))))
                    .toArray();
            Tensor q = rotation();
            Tensor a = turned(q, (i, j) -> i == j ? values[i] : 0).symmetricPart();

            assertThat(distance(a.mapEigenvalues(Math::abs), turned(q, (i, j) -> i == j ? Math.abs(values[i]) : 0)))
                    .isLessThan(1e-13);
        }
    }

    @Test
    void theNamedFunctionsUndoEachOtherAndKeepTheDigitsOfATinyStrain() {
        Tensor f = Tensor.of((i, j) -> (i == j ? 1 : 0) + random.nextDouble(-0.3, 0.4));
        Tensor c = f.transpose().times(f);
        Tensor tiny = c.times(1e-13);

        assertThat(distance(c.sqrt().times(c.sqrt()), c)).isLessThan(1e-14);
        assertThat(distance(c.log().exp(), c)).isLessThan(1e-14);
        assertThat(distance(c.pow(-2), c.times(c).inverse())).isLessThan(1e-13);
        assertThat(distance(tiny.log1p(), tiny.minus(tiny.times(tiny).times(0.5))))
                .isLessThan(1e-14);
        assertThat(distance(tiny.expm1(), tiny.plus(tiny.times(tiny).times(0.5))))
                .isLessThan(1e-14);
        assertThatIllegalArgumentException().isThrownBy(f::log).withMessageContaining("symmetric");
    }

    @Test
    void theDerivativeIsExactAtEqualAndNearlyEqualEigenvalues() {
        for (double base : new double[] {1, 3e-20, 7e9}) {
            assertDerivative(Tensor::sqrt, (a, b) -> 1 / (Math.sqrt(a) + Math.sqrt(b)), base, base, 1e-11);
        }
        assertDerivative(Tensor::log, (a, b) -> a == b ? 1 / a : Math.log1p((a - b) / b) / (a - b), 1, 1, 1e-12);
        assertDerivative(Tensor::exp, (a, b) -> Math.exp(b) * (a == b ? 1 : Math.expm1(a - b) / (a - b)), 0, 3, 1e-11);
        assertDerivative(t -> t.pow(3), (a, b) -> a * a + a * b + b * b, -2, 5, 1e-11);
    }

    @Test
    void aFunctionThatAddsOneToATinyStrainKeepsItsDerivative() {
        assertDerivative(t -> t.mapEigenvalues(e -> Math.log(1 + 2 * e)), (a, b) -> 2 / (1 + a + b), 2e-8, 1e-8, 1e-12);
    }

    @Test
    void theTensilePartHasItsDerivativeAtAnyStrainAndHalfOfItAtRest() {
        TensorFunction tensile = t -> t.mapEigenvalues(e -> Math.max(e, 0));
        DoubleBinaryOperator slope =
                (a, b) -> a == b ? (1 + Math.signum(a)) / 2 : (Math.max(a, 0) - Math.max(b, 0)) / (a - b);
        for (double size : new double[] {0.1, 1e-12}) {
            assertDerivative(
                    tensile,
                    slope,
                    List.of(new double[3], new double[] {size, -0.3 * size, -0.3 * size}, new double[] {
                        size, -size, 0.01 * size
                    }),
                    1e-12);
        }
    }

    @Test
    void aFunctionMayCaptureValuesThatDependOnTheTensor() {
        // The difference of two ways to write (1 + tr A) A^2 + det A I has the derivative 0.
        TensorFunction identity = t -> {
            double factor = 1 + t.trace();
            double shift = t.determinant();
            return t.mapEigenvalues(e -> factor * e * e + shift)
                    .minus(t.times(t).times(factor).plusIdentity(shift))
                    .plus(t);
        };
        assertDerivative(identity, (_, _) -> 1, 1, 1, 1e-11);
    }

    /** Tries two and three eigenvalues that are apart by every power of ten from the spread down, and by nothing. */
    private void assertDerivative(
            TensorFunction function, DoubleBinaryOperator slope, double base, double spread, double tolerance) {
        assertDerivative(
                function,
                slope,
                IntStream.range(0, 80)
                        .mapToObj(k -> {
                            double gap = k < 2 ? 0 : spread * Math.pow(10, 0.5 - 0.5 * (k - k % 2) / 2);
                            return new double[] {base, base + gap, base + (k % 2 == 0 ? 0.4 * gap : spread)};
                        })
                        .toList(),
                tolerance);
    }

    /** Compares with the Daleckii-Krein formula, given the divided difference in a form that does not cancel. */
    private void assertDerivative(
            TensorFunction function, DoubleBinaryOperator slope, List<double[]> spectra, double tolerance) {
        QFunction physics = QFunction.named("function")
                .input("a", 9, NONE)
                .output("f", 9, NONE)
                .body((a, f) -> {
                    Tensor value = function.of(Tensor.of((i, j) -> a[3 * i + j]));
                    Arrays.setAll(f, k -> value.get(k / 3, k % 3));
                });
        try (Ceed ceed = Ceed.open("/cpu/self/ref")) {
            Restriction point = Restriction.pointData(1, 1, 9);
            Operator jacobian = ceed.operator(physics)
                    .active("a", point)
                    .active("f", point)
                    .build()
                    .linearize()
                    .build();
            CeedVector product = ceed.vector(9);
            for (double[] values : spectra) {
                for (Tensor q : List.of(Tensor.identity(), rotation())) {
                    Tensor change =
                            Tensor.of((_, _) -> random.nextDouble(-1, 1)).symmetricPart();
                    jacobian.linearizeAt(ceed.vector(
                            entries(turned(q, (i, j) -> i == j ? values[i] : 0).symmetricPart())));
                    jacobian.apply(ceed.vector(entries(turned(q, change::get))), product);
                    double[] found = product.toArray();

                    assertThat(distance(
                                    Tensor.of((i, j) -> found[3 * i + j]),
                                    turned(q, (i, j) -> slope.applyAsDouble(values[i], values[j]) * change.get(i, j))))
                            .as("eigenvalues %s", Arrays.toString(values))
                            .isLessThan(tolerance);
                }
            }
        }
    }
}
