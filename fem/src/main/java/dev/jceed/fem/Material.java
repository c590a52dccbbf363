package dev.jceed.fem;

import static dev.jceed.internal.fem.solver.ArgumentChecks.require;

import dev.jceed.QFunction;
import dev.jceed.internal.annotation.CheckReturnValue;
import dev.jceed.internal.fem.material.ElasticLaw;
import java.io.Serializable;

/**
 * An elastic law with a density, which is 1 unless {@link #withDensity} says otherwise. An immutable value.
 *
 * {@snippet :
 * record Moduli(double lambda, double mu) {}
 * Material saintVenant = Material.hyperelastic(
 *     new Moduli(3, 2), (m, strain) -> strain.times(2 * m.mu()).plusIdentity(m.lambda() * strain.trace()));
 * }
 *
 * <p>A law is compiled into a kernel, so it may use the Java that a {@link QFunction} may, and jceed
 * differentiates it. It must be the derivative of an energy. Its record's values are arguments of the kernel, so
 * other values compile nothing.
 *
 * <p>{@link #stress}, {@link #cauchyStress} and {@link #energy} take the displacement's gradient H = F - I, with a row for
 * each component. They run on the host, and in any kernel that captures the material.
 */
public final class Material {
    /**
     * A stress as a function of a strain.
     *
     * @param <P> the record of the parameters
     */
    @FunctionalInterface
    public interface Law<P extends Record> extends Serializable {
        /** The stress. Both tensors are symmetric. */
        Tensor stress(P parameters, Tensor strain);
    }

    private final ElasticLaw law;
    private final double density;

    private Material(ElasticLaw law, double density) {
        this.law = law;
        this.density = density;
    }

    /**
     * Isotropic linear elasticity.
     *
     * @throws IllegalArgumentException unless the modulus is positive, and the ratio is above -1 and under 0.5
     */
    public static Material linear(double young, double poisson) {
        return new Material(ElasticLaw.linear(young, poisson), 1);
    }

    /**
     * The Neo-Hookean solid with W = mu/2 (I1 - 3) - mu ln J + lambda/2 (ln J)^2, which at small strain is {@link #linear}.
     *
     * @throws IllegalArgumentException as {@link #linear} does
     */
    public static Material neoHookean(double young, double poisson) {
        return new Material(ElasticLaw.neoHookean(young, poisson), 1);
    }

    /** A law for large deformations: the second Piola stress S as a function of the Green strain E = (F^T F - I) / 2. */
    public static <P extends Record> Material hyperelastic(P parameters, Law<P> law) {
        return new Material(ElasticLaw.hyperelastic(parameters, law), 1);
    }

    /** A law for small displacements, linear or not: the stress as a function of the gradient's symmetric part. */
    public static <P extends Record> Material smallStrain(P parameters, Law<P> law) {
        return new Material(ElasticLaw.smallStrain(parameters, law), 1);
    }

    /**
     * The same law with this mass in a unit of undeformed volume.
     *
     * @throws IllegalArgumentException unless it is positive and finite
     */
    @CheckReturnValue
    public Material withDensity(double density) {
        require(density > 0 && Double.isFinite(density), "the density must be positive and finite", density);
        return new Material(law, density);
    }

    /** The mass in a unit of undeformed volume. */
    public double density() {
        return density;
    }

    /** Whether the law is for large deformations. Otherwise the deformed body counts as the undeformed one. */
    public boolean isFiniteStrain() {
        return law.isFiniteStrain();
    }

    /** The first Piola stress: the force on a unit of undeformed area. At finite strain it is NaN where J is not positive. */
    public Tensor stress(Tensor gradient) {
        return law.stress(law.parameters(), gradient);
    }

    /** The Cauchy stress: the force on a unit of deformed area. */
    public Tensor cauchyStress(Tensor gradient) {
        Tensor piola = stress(gradient);
        return law.isFiniteStrain()
                ? piola.times(gradient.plusIdentity(1).transpose()).times(1 / (1 + gradient.determinantChange()))
                : piola;
    }

    /** The strain energy in a unit of undeformed volume. For a law of your own it is the stress's work, by a Gauss rule of 24 points. */
    public double energy(Tensor gradient) {
        return law.energy(law.parameters(), gradient);
    }

    ElasticLaw law() {
        return law;
    }

    @Override
    public String toString() {
        return (isFiniteStrain() ? "finite" : "small") + "-strain material with " + law.parameters() + " and density "
                + density;
    }
}
