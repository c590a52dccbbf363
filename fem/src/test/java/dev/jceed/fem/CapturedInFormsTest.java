package dev.jceed.fem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.within;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A form's operator stops once something that its terms or coefficients captured has changed. */
class CapturedInFormsTest {
    private record Modulus(double value) {}

    private final Ceed ceed = Ceed.open("/cpu/self");
    private final Space space = Space.scalar(Grid.TRIANGLES.mesh(2), 2);
    private final Field field =
            new Field(space, new Random(4).doubles(space.length(), 1, 2).toArray());
    private final CeedVector u = ceed.vector(field.values());
    private final CeedVector v = ceed.vector(space.length());
    private double time = 1;

    @AfterEach
    void close() {
        ceed.close();
    }

    private static void assertNames(String what, ThrowingCallable call) {
        assertThatIllegalStateException().isThrownBy(call).withMessageContainingAll(what, "parameters");
    }

    @Test
    void aLoadThatReadsAFieldThrowsOnceItChangesAndIsRightWhenBuiltAgain() {
        Form form = Form.on(space).cells(p -> p.timesTest(time));
        FormOperator load = form.build(ceed);
        double area = load.integrals(u)[0];
        time = 3;

        assertNames("CapturedInFormsTest.time has changed from 1.0 to 3.0", () -> load.applyTo(v));
        assertNames("CapturedInFormsTest.time", () -> load.integrals(u));
        assertThat(form.build(ceed).integrals(u)[0]).isCloseTo(3 * area, within(1e-12));
    }

    @Test
    void aFormThatIsFoldedIntoAMatrixThrowsWithAllThatIsDerivedFromIt() {
        double[] k = {2};
        FormOperator mass =
                Form.on(space).cells(p -> p.timesTest(k[0] * p.value())).build(ceed);
        assertThat(mass.operator().describe()).contains("'entries'");
        FormOperator jacobian = mass.jacobian();
        jacobian.linearizeAt(u);
        assertThat(mass.integrals(u)[0]).isCloseTo(2 * field.integral(), within(1e-12));
        k[0] = 5;

        String element = "element 0 of the captured double[] 'k' has changed from 2.0 to 5.0";
        assertNames(element, () -> mass.apply(u, v));
        assertNames(element, () -> mass.diagonal(v));
        assertNames(element, () -> jacobian.apply(u, v));
        assertNames(element, () -> PMultigrid.builder(mass, Dirichlet.on(space)).build());
    }

    @Test
    void aCoefficientThatReadsAFieldThrowsOnceItChanges() {
        FormOperator folded = Form.on(space)
                .coefficient("k", (x, _, _) -> time + x)
                .cells(p -> p.timesTest(p.value("k") * p.value()))
                .build(ceed);
        FormOperator load = Form.on(space)
                .coefficient("f", (_, y, _) -> Math.sin(time * y))
                .cells(p -> p.timesTest(p.value("f")))
                .build(ceed);
        time = 2;

        assertNames("time has changed from 1.0 to 2.0 since the coefficient 'k'", () -> folded.apply(u, v));
        assertNames("time has changed from 1.0 to 2.0 since the coefficient 'f'", () -> load.applyTo(v));
    }

    @Test
    void aLawThatReadsAFieldStopsASolidAndItsStressOnceItChanges() {
        Material law = Material.smallStrain(new Modulus(50), (m, e) -> e.times(time * m.value()));
        Simulation bar = Solid.on(Mesh.box(CellShape.HEXAHEDRON, 1, 1, 1), 1, law)
                .clamp("xmin")
                .traction("xmax", 0.1, 0.02, 0)
                .quasistatic(2)
                .start(ceed);
        Deformation first = bar.advance();
        time = 2;

        assertNames("CapturedInFormsTest.time", bar::advance);
        assertNames("CapturedInFormsTest.time", first::vonMises);
        time = 1;
        assertThat(first.vonMises().integral()).isPositive();
    }

    @Test
    void aLoadOrASupportThatReadsAFieldStopsARunOnceItChanges() {
        SpatialFunction growing = (_, y, _) -> 1e-3 * time * (1 + y);
        SpatialFunction zero = SpatialFunction.constant(0);
        for (UnaryOperator<Solid> pose : List.<UnaryOperator<Solid>>of(
                bar -> bar.fixComponent("xmax", 1, growing),
                bar -> bar.pressure("xmax", growing),
                bar -> bar.traction("xmax", zero, zero, growing))) {
            Solid bar = Solid.on(Mesh.box(CellShape.HEXAHEDRON, 1, 1, 1), 1, Material.linear(50, 0.3))
                    .clamp("xmin");
            Simulation run = pose.apply(bar).quasistatic(2).start(ceed);
            run.advance();
            time++;

            assertThatIllegalStateException()
                    .isThrownBy(run::advance)
                    .withMessageContainingAll("CapturedInFormsTest.time", "on xmax", "loadFactor");
        }
    }

    @Test
    void aCoefficientMayStillBeAnyJavaAndKeepStateOfItsOwn() {
        int[] calls = {0};
        FormOperator load = Form.on(space)
                .coefficient("counted", (_, _, _) -> calls[0]++ < 0 ? 0 : 2)
                .coefficient("field", (x, y, _) -> field.at(x, y)[0])
                .coefficient("unused", (_, _, _) -> time)
                .cells(p -> p.timesTest(p.value("counted") * p.value("field")))
                .build(ceed);
        calls[0] = 0;
        time = 2;

        assertThat(load.integrals(u)[0]).isCloseTo(2 * field.integral(), within(1e-10));
        assertThat(calls[0]).isZero();
    }
}
