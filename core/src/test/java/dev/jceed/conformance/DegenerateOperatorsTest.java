package dev.jceed.conformance;

import static dev.jceed.Eval.GRAD;
import static dev.jceed.Eval.INTERP;
import static dev.jceed.Eval.NONE;
import static dev.jceed.conformance.Problem.U;
import static dev.jceed.conformance.Problem.V;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.Basis;
import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Gallery;
import dev.jceed.Operator;
import dev.jceed.QFunction;
import dev.jceed.Quadrature;
import dev.jceed.Restriction;
import dev.jceed.Restriction.Strides;
import dev.jceed.conformance.Layout.Kind;
import dev.jceed.testing.BackendTest;
import java.util.Map;
import java.util.Random;

class DegenerateOperatorsTest {
    private final Random random = new Random(4);

    @BackendTest
    void withNoElementsApplyZeroesTheOutputAndAddLeavesIt(Ceed ceed) {
        Problem problem = onConstants(0);
        Map<String, double[]> values = problem.randomValues(1);
        Instance instance = new Instance(ceed, problem, values);

        instance.operator().add(instance.vector(U), instance.vector(V));
        assertThat(instance.read(V)).isNotEmpty().isEqualTo(values.get(V));

        instance.apply();
        assertThat(instance.read(V)).containsOnly(0);
    }

    @BackendTest
    void anOperatorOnEmptyVectorsGivesItsOutputValues(Ceed ceed) {
        Restriction none = Restriction.blocked(2, 2, 0, new int[0]);
        Restriction strided = Restriction.strided(0, 2, 2, 0, new Strides(1, 2, 4));
        CeedVector output = ceed.vector(strided);

        ceed.operator(Gallery.identity(2, NONE, NONE))
                .active("input", none)
                .active("output", strided)
                .build()
                .apply(ceed.vector(new double[0]), output);

        assertThat(output.toArray()).isEmpty();
    }

    @BackendTest
    void degreeZeroIsConstantOnOneElementOrMany(Ceed ceed) {
        Agreement.check(ceed, onConstants(1));
        Agreement.check(ceed, onConstants(23));
    }

    private Problem onConstants(int elements) {
        Basis basis = Basis.lagrange(2, 0, Quadrature.gauss(10));
        Layout cells = Layout.random(random, Kind.INTERLEAVED, elements, 1, 2);
        return Problem.linear()
                .reads(U, cells, basis, INTERP, GRAD)
                .reads("data", Layout.pointData(elements, 100, 1))
                .writes(V, cells, basis, INTERP, GRAD);
    }

    @BackendTest
    void oneQuadraturePointServesConstantAndTrilinearFields(Ceed ceed) {
        Basis constant = Basis.lagrange(3, 0, Quadrature.gauss(1));
        Basis trilinear = Basis.lagrange(3, 1, Quadrature.gauss(1));
        Layout cells = Layout.pointData(37, 1, 1);
        Layout corners = Layout.random(random, Kind.BLOCKED, 37, 8, 2);

        Agreement.check(
                ceed,
                Problem.linear()
                        .reads(U, corners, trilinear, INTERP, GRAD)
                        .reads("pressure", cells, constant, INTERP, GRAD)
                        .weights(constant)
                        .writes(V, corners, trilinear, INTERP, GRAD)
                        .writes("residual", cells, constant, INTERP, GRAD));
    }

    /** Otherwise 1 / x in later physics would depend on whether a backend stores an entry or adds to it. */
    @BackendTest
    void applySumsIntoZerosSoANegativeZeroComesOutPositive(Ceed ceed) {
        Restriction points = Restriction.pointData(1, 2, 2);
        Restriction once = Restriction.strided(1, 2, 2, 4, new Strides(1, 2, 4));
        CeedVector input = ceed.vector(points);
        CeedVector output = ceed.vector(once);
        input.writePointData(points, new double[] {-0.0, 2, 0.0, -3});
        Operator copy = ceed.operator(Gallery.identity(2, NONE, NONE))
                .active("input", points)
                .active("output", once)
                .build();

        copy.apply(input, output);

        assertThat(output.toArray()).isEqualTo(new double[] {0.0, 2, 0.0, -3});
    }

    @BackendTest
    void physicsMayHaveNoInput(Ceed ceed) {
        QFunction ones = QFunction.named("ones").output("count", 1, NONE).body(count -> count[0] = 1);
        Restriction nodes = Restriction.interleaved(3, 1, 6, new int[] {0, 1, 2, 2, 3, 5, 5, 2, 0});
        CeedVector multiplicity = ceed.vector(nodes);

        ceed.operator(ones).active("count", nodes).build().applyTo(multiplicity);

        assertThat(multiplicity.toArray()).containsExactly(2, 1, 3, 1, 0, 2);
    }
}
