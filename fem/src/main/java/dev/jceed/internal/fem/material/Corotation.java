package dev.jceed.internal.fem.material;

import dev.jceed.fem.Material;
import dev.jceed.fem.Tensor;

/**
 * Makes a small-strain law right for large rotations. With the polar decomposition F = R U, the law gets the strain U - I,
 * and its stress is rotated by R. A finite-strain law is left as it is. Kernels run this class.
 *
 * <p>Each method takes the displacement's gradient H = F - I.
 */
public final class Corotation {
    /** Newton's iterations for R. They reach rounding for stretches from 1/10 to 10. */
    private static final int ITERATIONS = 8;

    private Corotation() {}

    /** The first Piola stress, which is the derivative of {@link #energy}. */
    public static Tensor stress(ElasticLaw law, Record parameters, Tensor gradient) {
        if (law.isFiniteStrain()) {
            return law.stress(parameters, gradient);
        }
        Tensor rotation = rotation(gradient);
        Tensor strain = strain(gradient, rotation);
        Tensor stress = law.stress(parameters, strain);
        // An anisotropic law's stress T does not commute with U, and also works on the change of R. That adds the skew
        // tensor K with K U + U K = U T - T U.
        Tensor b = strain.times(-1).plusIdentity(2 + strain.trace());
        Tensor skew = b.times(strain.times(stress).minus(stress.times(strain))).times(b);
        return rotation.times(stress.plus(skew.times(1 / b.determinant())));
    }

    /** The strain energy in a unit of undeformed volume. */
    public static double energy(Material material, Tensor gradient) {
        return material.energy(material.isFiniteStrain() ? gradient : strain(gradient, rotation(gradient)));
    }

    private static Tensor rotation(Tensor gradient) {
        Tensor rotation = gradient.plusIdentity(1);
        for (int i = 0; i < ITERATIONS; i++) {
            rotation = rotation.plus(rotation.inverse().transpose()).times(0.5);
        }
        return rotation;
    }

    /** U - I = 2 E (U + I)^-1 with the Green strain E, so that a small strain keeps its digits. */
    private static Tensor strain(Tensor gradient, Tensor rotation) {
        Tensor stretch = rotation.transpose().times(gradient.plusIdentity(1));
        return ElasticLaw.greenStrain(gradient)
                .times(stretch.plusIdentity(1).inverse())
                .symmetricPart()
                .times(2);
    }
}
