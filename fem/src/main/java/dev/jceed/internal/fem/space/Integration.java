package dev.jceed.internal.fem.space;

import dev.jceed.Eval;
import dev.jceed.Quadrature;
import dev.jceed.internal.fem.mesh.Shape;
import dev.jceed.internal.fem.ranks.Collectives;
import java.util.List;

/** Integrates a function of a field on the host, where the integrand may be any Java. */
public final class Integration {
    /** The arrays are reused from point to point. */
    public interface Integrand {
        /**
         * The integrand at one point.
         *
         * @param x three coordinates, of which the last is 0 in 2D
         * @param gradient as {@code [component][direction]}, or empty if none was asked for
         */
        double at(double[] x, double[] value, double[] gradient);
    }

    private final Numbering numbering;
    private final double[] field;
    private final int dimension;
    private final int components;

    /** The field is {@code [node][component]}. */
    public Integration(Numbering numbering, double[] field) {
        this.numbering = numbering;
        this.field = field;
        dimension = numbering.mesh().dimension();
        components = numbering.componentsOf(field);
    }

    /** The highest degree for which core has a quadrature rule on this shape. */
    public static int highestDegree(Shape shape) {
        return shape.isTensor() ? 255 : 20;
    }

    /** Integrates over all ranks, exactly to a degree in the reference coordinates, as far as there is such a rule. */
    public double over(List<Patch> patches, int degree, Eval highest, Integrand integrand) {
        Collectives ranks = numbering.mesh().ranks();
        return ranks.sum(ranks.checking(() -> patches.stream()
                .mapToDouble(patch -> over(patch, degree, highest == Eval.GRAD, integrand))
                .sum()));
    }

    private double over(Patch patch, int degree, boolean withGradient, Integrand integrand) {
        int order = numbering.geometry().degree();
        boolean tensor = patch.shape().isTensor();
        int ofMeasure = tensor ? dimension * order - 1 : dimension * (order - 1);
        Quadrature rule = patch.shape().rule(Math.min(degree + ofMeasure, highestDegree(patch.shape())));
        double[] weights = patch.shape().basis(1, rule).table(Eval.WEIGHT);
        Sampler places = Sampler.ofPositions(numbering, patch, rule);
        Sampler sampler = new Sampler(numbering, patch, rule, field);
        double[] x = new double[3];
        double[] value = new double[components];
        double[] gradient = new double[withGradient ? components * dimension : 0];
        double[] tangents = new double[patch.shape().dimension() * dimension];
        double total = 0;
        for (int element = 0; element < patch.size(); element++) {
            double[] xs = places.values(element);
            double[][] dxs = places.gradients(element);
            double[] us = sampler.values(element);
            double[][] dus = withGradient ? sampler.gradients(element) : new double[0][];
            double sum = 0;
            for (int point = 0; point < weights.length; point++) {
                System.arraycopy(xs, point * dimension, x, 0, dimension);
                System.arraycopy(us, point * components, value, 0, components);
                for (int r = 0; r < dxs.length; r++) {
                    System.arraycopy(dxs[r], point * dimension, tangents, r * dimension, dimension);
                }
                MappingJacobian jacobian = new MappingJacobian(dimension, tangents);
                for (int i = 0; i < gradient.length; i++) {
                    gradient[i] = 0;
                    for (int r = 0; r < dus.length; r++) {
                        gradient[i] += dus[r][point * components + i / dimension]
                                * jacobian.inverse[r * dimension + i % dimension];
                    }
                }
                sum += weights[point] * jacobian.measure * integrand.at(x, value, gradient);
            }
            total += sum;
        }
        return total;
    }
}
