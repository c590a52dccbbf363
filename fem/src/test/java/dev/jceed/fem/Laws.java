package dev.jceed.fem;

import java.util.function.DoubleUnaryOperator;

/** Laws of eigenvalues. At small strain all are the linear law with these constants. */
final class Laws {
    /** The constants of {@link Specimens#LINEAR}. */
    static final Moduli MODULI = new Moduli(3, 2, 2);

    /** The shear modulus is {@code mu} in tension, and {@code compressive} in compression. */
    record Moduli(double lambda, double mu, double compressive) {}

    private Laws() {}

    static Material hencky(Moduli moduli) {
        return Material.hyperelastic(moduli, (m, strain) -> {
            Tensor logC = strain.times(2).log1p();
            return strain.times(2)
                    .plusIdentity(1)
                    .inverse()
                    .times(logC.times(m.mu()).plusIdentity(m.lambda() * logC.trace() / 2));
        });
    }

    /** One term with the exponent 5, in the textbook's form. */
    static Material ogden(Moduli moduli) {
        return Material.hyperelastic(moduli, (m, strain) -> {
            Tensor c = strain.times(2).plusIdentity(1);
            return c.pow(1.5)
                    .times(0.4 * m.mu())
                    .plus(c.inverse().times(m.lambda() * Math.log(c.determinant()) / 2 - 0.4 * m.mu()));
        });
    }

    static Material split(Moduli moduli) {
        return Material.smallStrain(
                moduli,
                (m, strain) -> strain.mapEigenvalues(e -> Math.max(e, 0))
                        .times(2 * m.mu())
                        .plus(strain.mapEigenvalues(e -> Math.min(e, 0)).times(2 * m.compressive()))
                        .plusIdentity(m.lambda() * strain.trace()));
    }

    static Material henckyByRotations(Moduli moduli) {
        return Material.hyperelastic(moduli, (m, strain) -> {
            Tensor c = strain.times(2).plusIdentity(1);
            double pressure = m.lambda() * Math.log(c.determinant()) / 2;
            return byRotations(c, x -> (m.mu() * Math.log(x) + pressure) / x, 0);
        });
    }

    static Material splitByRotations(Moduli moduli, double tolerance) {
        return Material.smallStrain(
                moduli,
                (m, strain) -> byRotations(strain, e -> 2 * (e > 0 ? m.mu() : m.compressive()) * e, tolerance)
                        .plusIdentity(m.lambda() * strain.trace()));
    }

    /** A function of eigenvalues as a user would write it. Its value is right, and its derivative at rest is not. */
    static Tensor byRotations(Tensor tensor, DoubleUnaryOperator f, double tolerance) {
        Tensor a = tensor;
        Tensor q = Tensor.identity();
        for (int k = 0; k < 18; k++) {
            int i = k % 3;
            int j = (k + 1) % 3;
            if (Math.abs(a.get(i, j)) > tolerance) {
                double angle = Math.atan(2 * a.get(i, j) / (a.get(j, j) - a.get(i, i))) / 2;
                double cosine = Math.cos(angle);
                double sine = Math.sin(angle);
                Tensor turn = Tensor.of((r, c) -> r == c
                        ? (r == i || r == j ? cosine : 1)
                        : r == i && c == j ? sine : r == j && c == i ? -sine : 0);
                a = turn.transpose().times(a).times(turn);
                q = q.times(turn);
            }
        }
        Tensor diagonal = a;
        return q.times(Tensor.of((r, c) -> r == c ? f.applyAsDouble(diagonal.get(r, r)) : 0))
                .times(q.transpose());
    }
}
