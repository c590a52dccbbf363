package dev.jceed.internal.fem.material;

import static java.util.Objects.requireNonNull;

import dev.jceed.Eval;
import dev.jceed.QFunction;
import dev.jceed.Quadrature;
import dev.jceed.fem.Material;
import dev.jceed.fem.Tensor;
import dev.jceed.internal.annotation.ConstantArrays;
import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;

/**
 * The stress and the energy of a {@link Material}. Kernels run this class. They take the record of the parameters as an
 * argument, and hand it to the methods that ask for its values.
 *
 * @param response the first Piola stress, as a function of the displacement's gradient
 * @param ofStrain the stress that does work on the law's own {@link #strain}, as a function of that strain
 */
@ConstantArrays
@SuppressWarnings("serial") // its lambdas are serializable only so that core can find their code
public record ElasticLaw(
        Record parameters, Response response, Response ofStrain, Potential potential, boolean isFiniteStrain) {
    /** A stress as a function of a displacement's gradient, or of a strain. */
    public interface Response extends Serializable {
        Tensor at(Record parameters, Tensor gradient);
    }

    public interface Potential extends Serializable {
        double at(Record parameters, Tensor gradient);
    }

    private static final Quadrature PATH = Quadrature.gauss(24);
    private static final double[] PATH_POINTS = PATH.points();
    private static final double[] PATH_WEIGHTS = PATH.weights();

    public ElasticLaw {
        requireNonNull(parameters, "parameters");
    }

    public static ElasticLaw linear(double young, double poisson) {
        return new ElasticLaw(
                Lame.of(young, poisson),
                (p, h) -> ((Lame) p).linearStress(h),
                (p, strain) -> ((Lame) p).linearStress(strain),
                (p, h) -> ((Lame) p).linearEnergy(h),
                false);
    }

    public static ElasticLaw neoHookean(double young, double poisson) {
        return new ElasticLaw(
                Lame.of(young, poisson),
                (p, h) -> ((Lame) p).neoHookeanStress(h),
                (p, strain) -> ((Lame) p).neoHookeanSecondStress(strain),
                (p, h) -> ((Lame) p).neoHookeanEnergy(h),
                true);
    }

    public static <P extends Record> ElasticLaw hyperelastic(P parameters, Material.Law<P> law) {
        Response second = erased(law);
        return new ElasticLaw(
                parameters,
                (p, h) -> h.plusIdentity(1).times(second.at(p, greenStrain(h))).times(upright(h)),
                second,
                (p, h) -> work(second, p, greenStrain(h)),
                true);
    }

    public static <P extends Record> ElasticLaw smallStrain(P parameters, Material.Law<P> law) {
        Response stress = erased(law);
        return new ElasticLaw(
                parameters,
                (p, h) -> stress.at(p, h.symmetricPart()),
                stress,
                (p, h) -> work(stress, p, h.symmetricPart()),
                false);
    }

    @SuppressWarnings("unchecked") // a material gives its law only records of the type that it was made with
    private static <P extends Record> Response erased(Material.Law<P> law) {
        requireNonNull(law, "law");
        return (p, strain) -> law.stress((P) p, strain);
    }

    /** The work of the stress along the straight path from zero strain. For Green strains that passes no inverted state. */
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
        return isFiniteStrain ? greenStrain(gradient) : gradient.symmetricPart();
    }

    public static Tensor greenStrain(Tensor gradient) {
        return gradient.symmetricPart()
                .plus(gradient.transpose().times(gradient).times(0.5));
    }

    /** Whether the law is one of jceed's, whose derivative needs no check. */
    public boolean isBuiltIn() {
        return parameters instanceof Lame;
    }

    /** As {@link Material#cauchyStress}, for a law that {@link #isBuiltIn}, row by row and with no allocation. */
    public void builtInCauchyStress(double[] gradient, double[] stress) {
        ((Lame) parameters).cauchyStress(isFiniteStrain, gradient, stress);
    }

    /** The physics that maps the input "gradient" to the output "stress", each row by row. */
    public QFunction atOnePoint(MethodHandles.Lookup lookup) {
        return QFunction.named("stress")
                .lookup(lookup)
                .adapters(ElasticLaw.class)
                .parameters(parameters)
                .input("gradient", 9, Eval.NONE)
                .output("stress", 9, Eval.NONE)
                .body((values, gradient, stress) -> {
                    Tensor piola = stress(values, Tensor.of((i, j) -> gradient[3 * i + j]));
                    Arrays.setAll(stress, k -> piola.get(k / 3, k % 3));
                });
    }

    public Tensor stress(Record values, Tensor gradient) {
        return response.at(values, gradient);
    }

    public double energy(Record values, Tensor gradient) {
        return potential.at(values, gradient);
    }
}
