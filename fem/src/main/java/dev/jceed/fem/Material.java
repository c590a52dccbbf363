package dev.jceed.fem;

import static java.util.Objects.requireNonNull;

import dev.jceed.Eval;
import dev.jceed.QFunction;
import dev.jceed.Quadrature;
import dev.jceed.internal.annotation.CheckReturnValue;
import dev.jceed.internal.annotation.ConstantArrays;
import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;

/**
 * An elastic law with a density, which is 1 unless {@link #withDensity} says otherwise. An immutable value.
 *
 * {@snippet :
 * record Moduli(double lambda, double mu) {}
 * Material saintVenant = Material.hyperelastic(
 *     new Moduli(3, 2), (m, strain) -> strain.times(2 * m.mu()).plusIdentity(m.lambda() * strain.trace()));
 * }
 *
 * <p>A law becomes a part of a kernel, so it may use the Java that a {@link QFunction} may, and jceed
 * differentiates it. It must be the derivative of an energy. Its record's values are arguments of the kernel, so
 * other values compile nothing.
 *
 * <p>{@link #stress}, {@link #cauchyStress} and {@link #energy} take the displacement's gradient H = F - I, with a row for
 * each component. They run on the host, and in any kernel that captures the material.
 */
@ConstantArrays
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

    /** A stress as a function of a displacement's gradient, or of a strain. */
    private interface Response extends Serializable {
        Tensor at(Record parameters, Tensor gradient);
    }

    private interface Potential extends Serializable {
        double at(Record parameters, Tensor gradient);
    }

    private static final Quadrature PATH = Quadrature.gauss(24);
    private static final double[] PATH_POINTS = PATH.points();
    private static final double[] PATH_WEIGHTS = PATH.weights();

    private final Record parameters;
    private final Response response;
    private final Response ofStrain;
    private final Potential potential;
    private final boolean finiteStrain;
    private final double density;

    private Material(
            Record parameters,
            Response response,
            Response ofStrain,
            Potential potential,
            boolean finiteStrain,
            double density) {
        this.parameters = requireNonNull(parameters, "parameters");
        this.response = response;
        this.ofStrain = ofStrain;
        this.potential = potential;
        this.finiteStrain = finiteStrain;
        this.density = density;
    }

    /**
     * Isotropic linear elasticity.
     *
     * @throws IllegalArgumentException unless the modulus is positive, and the ratio is above -1 and under 0.5
     */
    public static Material linear(double young, double poisson) {
        return new Material(
                Lame.of(young, poisson),
                (p, h) -> ((Lame) p).linearStress(h),
                (p, strain) -> ((Lame) p).linearStress(strain),
                (p, h) -> ((Lame) p).linearEnergy(h),
                false,
                1);
    }

    /**
     * The Neo-Hookean solid with W = mu/2 (I1 - 3) - mu ln J + lambda/2 (ln J)^2, which at small strain is {@link #linear}.
     *
     * @throws IllegalArgumentException as {@link #linear} does
     */
    public static Material neoHookean(double young, double poisson) {
        return new Material(
                Lame.of(young, poisson),
                (p, h) -> ((Lame) p).neoHookeanStress(h),
                (p, strain) -> ((Lame) p).neoHookeanSecondStress(strain),
                (p, h) -> ((Lame) p).neoHookeanEnergy(h),
                true,
                1);
    }

    /** A law for large deformations: the second Piola stress S as a function of the Green strain E = (F^T F - I) / 2. */
    public static <P extends Record> Material hyperelastic(P parameters, Law<P> law) {
        Response second = erased(law);
        return new Material(
                parameters,
                (p, h) -> h.plusIdentity(1).times(second.at(p, greenStrain(h))).times(upright(h)),
                second,
                (p, h) -> work(second, p, greenStrain(h)),
                true,
                1);
    }

    /** A law for small displacements, linear or not: the stress as a function of the gradient's symmetric part. */
    public static <P extends Record> Material smallStrain(P parameters, Law<P> law) {
        Response stress = erased(law);
        return new Material(
                parameters,
                (p, h) -> stress.at(p, h.symmetricPart()),
                stress,
                (p, h) -> work(stress, p, h.symmetricPart()),
                false,
                1);
    }

    @SuppressWarnings("unchecked") // a material gives its law only records of the type that it was made with
    private static <P extends Record> Response erased(Law<P> law) {
        requireNonNull(law, "law");
        return (p, strain) -> law.stress((P) p, strain);
    }

    /** The work of a stress on the straight way from no strain, which for Green strains passes no inverted state. */
    private static double work(Response law, Record parameters, Tensor strain) {
        double sum = 0;
        for (int i = 0; i < PATH_POINTS.length; i++) {
            sum += PATH_WEIGHTS[i]
                    * law.at(parameters, strain.times((1 + PATH_POINTS[i]) / 2)).dot(strain);
        }
        return sum / 2;
    }

    /** 1, or NaN where a cell is inverted. The Green strain cannot tell a cell from its mirror image. */
    static double upright(Tensor gradient) {
        return gradient.determinantChange() > -1 ? 1 : Double.NaN;
    }

    /** The law's own measure of strain: Green's, or the small strain. */
    Tensor strain(Tensor gradient) {
        return finiteStrain ? greenStrain(gradient) : gradient.symmetricPart();
    }

    /** The stress that does work on that {@link #strain}, which at finite strain is the second Piola stress. */
    Tensor stressOfStrain(Record values, Tensor strain) {
        return ofStrain.at(values, strain);
    }

    static Tensor greenStrain(Tensor gradient) {
        return gradient.symmetricPart()
                .plus(gradient.transpose().times(gradient).times(0.5));
    }

    /**
     * The same law with this mass in a unit of undeformed volume.
     *
     * @throws IllegalArgumentException unless it is positive and finite
     */
    @CheckReturnValue
    public Material withDensity(double density) {
        if (!(density > 0 && Double.isFinite(density))) {
            throw new IllegalArgumentException("the density must be positive and finite, but is " + density);
        }
        return new Material(parameters, response, ofStrain, potential, finiteStrain, density);
    }

    /** The mass in a unit of undeformed volume. */
    public double density() {
        return density;
    }

    /** Whether the law is for large deformations. Otherwise the deformed body counts as the undeformed one. */
    public boolean isFiniteStrain() {
        return finiteStrain;
    }

    /** The first Piola stress: the force on a unit of undeformed area. At finite strain it is NaN where J is not positive. */
    public Tensor stress(Tensor gradient) {
        return stress(parameters, gradient);
    }

    /** The true stress: the force on a unit of deformed area. */
    public Tensor cauchyStress(Tensor gradient) {
        Tensor piola = stress(gradient);
        return finiteStrain
                ? piola.times(gradient.plusIdentity(1).transpose()).times(1 / (1 + gradient.determinantChange()))
                : piola;
    }

    /** The strain energy in a unit of undeformed volume. For a law of your own it is the stress's work, by a Gauss rule of 24 points. */
    public double energy(Tensor gradient) {
        return energy(parameters, gradient);
    }

    /** The law's record. A kernel takes it as its parameters, and hands it to the two methods below. */
    Record parameters() {
        return parameters;
    }

    /** Whether the law is one of jceed's, whose derivative needs no check. */
    boolean isBuiltIn() {
        return parameters instanceof Lame;
    }

    /** The physics that maps the input "gradient" to the output "stress", each row by row. */
    QFunction atOnePoint(MethodHandles.Lookup lookup) {
        return QFunction.named("stress")
                .lookup(lookup)
                .adapters(Material.class)
                .parameters(parameters)
                .input("gradient", 9, Eval.NONE)
                .output("stress", 9, Eval.NONE)
                .body((values, gradient, stress) -> {
                    Tensor piola = stress(values, Tensor.of((i, j) -> gradient[3 * i + j]));
                    Arrays.setAll(stress, k -> piola.get(k / 3, k % 3));
                });
    }

    Tensor stress(Record values, Tensor gradient) {
        return response.at(values, gradient);
    }

    double energy(Record values, Tensor gradient) {
        return potential.at(values, gradient);
    }

    @Override
    public String toString() {
        return (finiteStrain ? "finite" : "small") + "-strain material with " + parameters + " and density " + density;
    }
}
