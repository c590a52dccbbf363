package dev.jceed.fem;

import static dev.jceed.fem.Laws.MODULI;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jceed.Ceed;
import dev.jceed.JacobianCheck;
import dev.jceed.fem.Laws.Moduli;
import dev.jceed.internal.fem.material.RestStiffnessCheck;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The checks of a law's or a form's derivative against differences. */
class LawCheckTest {
    private static final Moduli BIMODULAR = new Moduli(3e9, 1e8, 2e9);

    /** The root of s + s^3 = x. */
    static double bisection(double x) {
        double low = -7;
        double high = 9;
        while (high - low > 1e-14) {
            double middle = (low + high) / 2;
            if (middle + middle * middle * middle < x) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private static Optional<String> objection(Material material) {
        return RestStiffnessCheck.objection(material.law().atOnePoint(MethodHandles.lookup()));
    }

    @Test
    void lawsWithAKinkOrALimitOrNoStiffnessAtRestPass() {
        List<Material> laws = List.of(
                MaterialTest.OWN_NEO_HOOKEAN,
                Laws.ogden(new Moduli(3e11, 2e-2, 0)),
                Laws.split(BIMODULAR),
                Laws.split(new Moduli(0, 0, 2)),
                Material.smallStrain(
                        BIMODULAR,
                        (m, e) -> e.mapEigenvalues(x -> x * (x > 0 ? m.mu() : m.compressive()))
                                .plusIdentity(m.lambda() * e.trace() * (e.trace() < 0 ? 50 : 1))),
                Material.smallStrain(MODULI, (m, e) -> e.times(m.mu() * e.dot(e))),
                Material.smallStrain(MODULI, (m, e) -> e.times(m.mu() * Math.pow(e.dot(e) + 1e-18, -0.3))),
                Material.smallStrain(MODULI, (m, e) -> e.times(m.mu() * (1 + 1e3 * e.vonMises()))),
                Material.smallStrain(MODULI, (m, e) -> {
                    if (e.dot(e) > 1e-8) {
                        throw new IllegalArgumentException("broken");
                    }
                    return e.times(m.mu());
                }));
        for (Material law : laws) {
            assertThat(objection(law)).as("law %d", laws.indexOf(law)).isEmpty();
        }
    }

    @Test
    void rotationsAndBisectionsAndWrongSpecialCasesDoNot() {
        List<Material> laws = List.of(
                Laws.henckyByRotations(MODULI),
                Laws.splitByRotations(MODULI, 1e-9),
                Laws.splitByRotations(BIMODULAR, 0),
                Material.smallStrain(MODULI, (m, e) -> e.times(m.mu()).plusIdentity(bisection(e.trace()))),
                Material.smallStrain(MODULI, (m, e) -> e.times(m.mu()).plusIdentity(bisection(Math.max(e.trace(), 0)))),
                Material.smallStrain(MODULI, (m, e) -> e.times(e.dot(e) > 0 ? m.mu() : 0)));
        for (Material law : laws) {
            assertThat(objection(law)).as("law %d", laws.indexOf(law)).isPresent();
        }
    }

    @Test
    void everyAnalysisNamesALawThatLosesItsShearStiffnessAtRest() {
        Solid solid = Solid.on(Specimens.bar(2, 3, 1, 1).withRegion("tip", x -> x[0] > 1.5), 1, Specimens.LINEAR)
                .material("tip", Material.smallStrain(MODULI, (m, e) -> e.times(e.dot(e) > 0 ? m.mu() : 0)))
                .clamp("xmin");
        try (Ceed ceed = Ceed.open("/cpu/self")) {
            for (Runnable analysis :
                    List.<Runnable>of(() -> solid.solve(ceed), () -> solid.dynamic(1, 1), () -> solid.modes(ceed, 1))) {
                assertThatIllegalArgumentException()
                        .isThrownBy(analysis::run)
                        .withMessageContainingAll(MODULI.toString(), "wrong derivative at rest", "mapEigenvalues");
            }
        }
    }

    @Test
    void whenNewtonFailsALawIsNamedOnlyIfItsDerivativeIsWrong() {
        Material stiffening = Material.smallStrain(MODULI, (m, e) -> {
            double excess = e.trace() - 0.01;
            return e.times(m.mu()).plusIdentity(excess > 0 ? 300 * bisection(excess) : 0);
        });
        Material brittle = Material.smallStrain(MODULI, (m, e) -> e.times(e.trace() > 0.01 ? Double.NaN : m.mu()));
        try (Ceed ceed = Ceed.open("/cpu/self")) {
            assertThatThrownBy(() -> pull(stiffening).solve(ceed))
                    .isInstanceOf(ConvergenceException.class)
                    .hasMessageContainingAll(MODULI.toString(), "wrong derivative near this strain", "bisection");
            assertThatThrownBy(() -> pull(brittle).solve(ceed))
                    .isInstanceOf(ConvergenceException.class)
                    .hasMessageNotContaining("derivative");
        }
    }

    private static Analysis pull(Material material) {
        return Solid.on(Specimens.bar(1, 2, 1, 1), 1, material)
                .clamp("xmin")
                .traction("xmax", 0.1, 0.002, 0)
                .quasistatic(1)
                .maxCuts(2);
    }

    @Test
    void aFormWithKinksAtSomeOfItsPointsRaisesNoAlarm() {
        Space space = Space.scalar(Mesh.box(CellShape.QUADRILATERAL, 2, 40), 2);
        try (Ceed ceed = Ceed.open("/cpu/self")) {
            FormOperator form = Form.on(space)
                    .cells(p -> {
                        double speed = Math.hypot(p.gradient(0), p.gradient(1));
                        p.timesTestGradient(0, 1e-4 * (speed + (p.gradient(0) > 0 ? 1 : 3)) * p.gradient(0));
                        p.timesTest(p.value() > 0 ? 5 * p.value() : Math.sin(p.value()));
                    })
                    .build(ceed);
            Field ramp = space.interpolate((x, y, _) -> (1 + y) * Math.max(x - 0.5, 0));

            assertThat(form.checkJacobian(ceed.vector(ramp.values())).worst()).isEmpty();
        }
    }

    @Test
    void aFormsCheckNamesTheNodeAndIsTheSameOnEveryRank() {
        List<JacobianCheck> checks = ThreadRanks.run(2, (ranks, ceed) -> {
            Space space = Space.scalar(Mesh.box(ranks, CellShape.QUADRILATERAL, 4, 2), 1);
            FormOperator form = Form.on(space)
                    .cells(p -> {
                        p.timesTestGradient(0, (1 + p.value() * p.value()) * p.gradient(0));
                        p.timesTest(p.value() > 0.9 ? bisection(p.value()) : p.value());
                    })
                    .build(ceed);
            Field cool = space.interpolate((x, y, _) -> 0.3 * x - 0.2 * y * y);
            assertThat(form.checkJacobian(ceed.vector(cool.values())).agrees()).isTrue();
            return form.checkJacobian(
                    ceed.vector(space.interpolate((x, y, _) -> x + 0.01 * y).values()));
        });

        assertThat(checks.getFirst()).isEqualTo(checks.getLast());
        assertThat(checks.getFirst().worst().orElseThrow().place()).startsWith("the node at (1.00000, ");
    }
}
