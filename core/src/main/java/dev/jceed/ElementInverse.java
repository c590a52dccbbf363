package dev.jceed;

import static dev.jceed.Eval.INTERP;
import static dev.jceed.Eval.NONE;
import static dev.jceed.Eval.WEIGHT;
import static java.util.Objects.requireNonNull;

import dev.jceed.Definition.Wire;
import dev.jceed.internal.assembly.DenseEigenpairs;
import dev.jceed.internal.model.Matrix;
import dev.jceed.internal.model.Rule;
import dev.jceed.internal.model.TensorBasis;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.List;

/**
 * Fast diagonalisation. With the 1D mass and stiffness matrices diagonal in one basis X, an element's matrix is nearly
 * diagonal in the tensor product of X, and its inverse is an operator with the basis X^T and a division as its physics.
 */
final class ElementInverse {
    /** What an element's scale is made of: a sum of coefficients, their count, and the count of its points. */
    private static final int TOTALS = 3;

    record Bound(double negligible) {}

    private ElementInverse() {}

    static Operator build(Operator source, LinearTerms terms, Arena arena) {
        terms.square();
        String name = "element inverse of " + source.name();
        return source.context()
                .operator(
                        name,
                        arena,
                        shop -> shop.asLike(
                                source,
                                name,
                                terms.terms().stream()
                                        .map(term -> define(shop, term))
                                        .toList()));
    }

    private static Definition define(Workshop shop, SingleAction term) {
        ActiveSpace space = ActiveSpace.of(term);
        if (!(space.basis().tables() instanceof TensorBasis basis)
                || basis.rule().size() == 0) {
            throw new IllegalArgumentException(
                    "it needs a tensor basis with a quadrature rule, and " + term.life + " has the " + space.basis());
        }
        // The shift keeps the constant mode of a pure Laplacian invertible.
        double shift = basis.dimension() == 3 ? 1e-6 : 1e-4;
        DenseEigenpairs modes = DenseEigenpairs.of(
                        weighted(basis.grad(), basis.rule(), shift), weighted(basis.interp(), basis.rule(), 0))
                .orElseThrow(() -> new IllegalArgumentException(
                        "the mass matrix of the " + space.basis() + " is singular; use more points"));
        Matrix toModes = modes.vectors().transpose();
        Basis modal = Basis.of("eigenvectors", new TensorBasis(basis.dimension(), Rule.NONE, toModes, toModes, null));

        long elements = space.restriction().elementCount();
        int nodes = basis.nodes();
        Restriction ofElement =
                Restriction.strided(elements, nodes, TOTALS, elements * TOTALS, new Restriction.Strides(0, 1, TOTALS));
        Restriction ofMode = Restriction.strided(elements, nodes, 1, nodes, new Restriction.Strides(1, 0, 0));
        double volume = term.definition.locations() == null ? 0 : Math.pow(2, basis.dimension());
        return shop.builder(division(space.restriction().components(), volume))
                .active("u", space.restriction(), modal)
                .passive("totals", ofElement, totals(shop, term, space.basis(), basis))
                .passive(
                        "mode", ofMode, shop.vector("the values of the modes", modeValues(term, basis, modes.values())))
                .active("v", space.restriction(), modal)
                .definition();
    }

    /** The 1D matrix of the weighted products of a table's columns, with a shift on its diagonal. */
    private static Matrix weighted(Matrix table, Rule rule, double shift) {
        double[] weights = rule.weights();
        Matrix products = table.transpose()
                .times(new Matrix(table.rows(), table.columns(), (q, n) -> weights[q] * table.at(q, n)));
        return new Matrix(table.columns(), table.columns(), (m, n) -> products.at(m, n) + (m == n ? shift : 0));
    }

    private static double[] modeValues(SingleAction term, TensorBasis basis, double[] eigenvalues) {
        List<Eval> used = term.definition.active(false).stream()
                .map(field -> term.definition.wires().get(field).field().eval())
                .toList();
        double[] values = new double[basis.nodes()];
        Arrays.setAll(values, mode -> {
            double value = used.contains(INTERP) ? 1 : 0;
            for (int d = 0, rest = mode;
                    used.contains(Eval.GRAD) && d < basis.dimension();
                    d++, rest /= eigenvalues.length) {
                value += eigenvalues[rest % eigenvalues.length];
            }
            return Math.max(value, values.length * Math.ulp(1.0));
        });
        return values;
    }

    /** Sums over each element's points, through a basis of one constant function. The coefficients are then let go. */
    private static CeedVector totals(Workshop shop, SingleAction term, Basis weights, TensorBasis basis) {
        long elements = term.plan.whole().elements();
        CeedVector totals = shop.vector("the scales of the elements", elements * TOTALS);
        Matrix ones = new Matrix(basis.points1d(), 1, (_, _) -> 1);
        Basis constant =
                Basis.of("constant", new TensorBasis(basis.dimension(), Rule.NONE, ones, ones, Matrix.identity(1)));
        shop.within("the coefficients of " + term.life, Arena.global(), temporary -> {
                    Restriction layout = Recipe.coefficientLayout(term);
                    CeedVector coefficients = temporary.vector("the assembled QFunction", layout.length());
                    temporary
                            .operator("QFunction", Arena.global(), own -> {
                                Recipe recipe = new Recipe(own, "QFunction", layout.length());
                                recipe.addCoefficients(term, layout);
                                return recipe.finish();
                            })
                            .applyTo(coefficients);
                    double largest = coefficients.norm(Norm.MAX);
                    if (!Double.isFinite(largest)) {
                        throw new IllegalArgumentException("a coefficient of " + term.life + " is " + largest);
                    }
                    Operator.Builder sum = temporary.builder(summation(layout.components(), largest * Math.ulp(1.0)));
                    Wire locations = term.definition.locations();
                    if (locations != null) {
                        sum.atPoints(
                                requireNonNull(locations.restriction()), requireNonNull(locations.binding()).vector);
                    }
                    sum.passive("coefficients", layout, coefficients)
                            .weights("weight", weights)
                            .active("totals", Restriction.byElement(elements, 1, TOTALS), constant)
                            .build()
                            .applyTo(totals);
                    return temporary.owner();
                })
                .close();
        return totals;
    }

    private static QFunction summation(int size, double negligible) {
        return QFunction.named("scale of an element")
                .parameters(new Bound(negligible))
                .input("coefficients", size, NONE)
                .input("weight", 1, WEIGHT)
                .output("totals", TOTALS, INTERP)
                .body((bound, coefficients, weight, totals) -> {
                    for (double coefficient : coefficients) {
                        if (Math.abs(coefficient) > bound.negligible()) {
                            totals[0] += coefficient / weight[0];
                            totals[1] += 1;
                        }
                    }
                    totals[2] = 1;
                });
    }

    /** Arbitrary points have the weight 1, and here share the reference element's {@code volume}; otherwise that is 0. */
    private static QFunction division(int components, double volume) {
        return QFunction.named("element inverse")
                .input("u", components, INTERP)
                .input("totals", TOTALS, NONE)
                .input("mode", 1, NONE)
                .output("v", components, INTERP)
                .body((u, totals, mode, v) -> {
                    double mean = totals[0] / totals[1] * (volume == 0 ? 1 : totals[2] / volume);
                    double factor = 1 / ((totals[1] == 0 ? 1 : mean) * mode[0]);
                    for (int c = 0; c < components; c++) {
                        v[c] = factor * u[c];
                    }
                });
    }
}
