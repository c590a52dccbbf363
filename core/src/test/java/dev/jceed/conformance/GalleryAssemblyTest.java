package dev.jceed.conformance;

import static dev.jceed.Eval.GRAD;
import static dev.jceed.Eval.INTERP;
import static dev.jceed.conformance.Numbers.assertClose;
import static dev.jceed.conformance.ProbedMatrix.written;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jceed.Assembly;
import dev.jceed.Basis;
import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Gallery;
import dev.jceed.Operator;
import dev.jceed.QFunction;
import dev.jceed.Quadrature;
import dev.jceed.Restriction;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.OneTier;
import dev.jceed.testing.Platform;
import java.util.Arrays;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** The assembly of mass and diffusion on curved meshes. */
final class GalleryAssemblyTest {
    private final Random random = new Random(533);
    private final Geometry plane = new Geometry(Basis.lagrange(2, 2, Quadrature.gauss(4)), 3, 2);

    /** A mesh whose geometric factors come from the reference backend. */
    private static final class Geometry {
        final Basis basis;
        final BoxMesh mesh;
        final Layout nodes;
        final double[] volumes;
        final double[] metrics;

        Geometry(Basis basis, int... cells) {
            this.basis = basis;
            mesh = new BoxMesh(new Random(530), basis, cells);
            nodes = mesh.interleaved(1);
            int dimension = basis.dimension();
            volumes = factors(Gallery.massBuild(dimension), 1);
            metrics = factors(Gallery.poissonBuild(dimension), dimension * (dimension + 1) / 2);
        }

        private double[] factors(QFunction physics, int size) {
            Layout points = Layout.pointData(mesh.elements(), basis.pointCount(), size);
            try (Ceed reference = Ceed.open(Agreement.REFERENCE)) {
                CeedVector data = reference.vector(points.restriction());
                reference
                        .operator(physics)
                        .active("dx", mesh.interleaved(basis.dimension()).restriction(), basis)
                        .weights("weights", basis)
                        .active("qdata", points.restriction())
                        .build()
                        .apply(reference.vector(mesh.coordinates()), data);
                return points.read(data);
            }
        }

        Operator mass(Ceed ceed) {
            return build(ceed, Gallery.mass(1), "", volumes);
        }

        Operator diffusion(Ceed ceed) {
            return build(ceed, Gallery.poisson(basis.dimension(), 1), "d", metrics);
        }

        /** The test space is equal to the trial space, but another object. */
        private Operator build(Ceed ceed, QFunction physics, String prefix, double[] data) {
            Layout points = Layout.pointData(mesh.elements(), basis.pointCount(), data.length / volumes.length);
            return ceed.operator(physics)
                    .active(prefix + "u", nodes.restriction(), basis)
                    .passive("qdata", points.restriction(), points.vector(ceed, data))
                    .active(prefix + "v", mesh.interleaved(1).restriction(), basis)
                    .build();
        }
    }

    private void check(Ceed ceed, Function<Ceed, Operator> builder) {
        ProbedMatrix.of(ceed, plane.nodes.length(), builder)
                .checkDiagonal()
                .checkCoordinateValues()
                .checkCompressed();
    }

    @BackendTest
    @Tag("t533")
    @Tag("t560")
    void theMassAssembles(Ceed ceed) {
        check(ceed, plane::mass);
    }

    @BackendTest
    @Tag("t534")
    @Tag("t561")
    void diffusionAssembles(Ceed ceed) {
        check(ceed, plane::diffusion);
    }

    @BackendTest
    @Tag("t538")
    @Tag("t565")
    void theSumOfMassAndDiffusionAssembles(Ceed ceed) {
        check(ceed, on -> on.composite(plane.mass(on), plane.diffusion(on)).build());
    }

    @BackendTest
    void diffusionOnHexahedraAssembles(Ceed ceed) {
        Geometry box = new Geometry(Basis.lagrange(3, 2, Quadrature.gauss(4)), 2, 1, 2);
        ProbedMatrix.of(ceed, box.nodes.length(), box::diffusion)
                .checkDiagonal()
                .checkCoordinateValues();
    }

    @BackendTest
    @OneTier
    void aMatrixWhoseLinesAreTooLongIsRefusedIfStrictAndOtherwiseDropsATier(Platform platform) {
        Geometry fine = new Geometry(Basis.lagrange(2, 5, Quadrature.gauss(7)), 2, 1);
        try (Ceed ceed = platform.isGpu() ? platform.open("strict=false") : platform.open()) {
            ProbedMatrix.of(ceed, fine.nodes.length(), fine::mass).checkCoordinateValues();
        }
        if (platform.isGpu() && !platform.tier().equals("ref")) {
            try (Ceed strict = platform.open()) {
                Assembly assembly = fine.mass(strict).assembly();
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> assembly.coordinateValues(strict.vector(assembly.coordinateLength())))
                        .withMessageContainingAll("cannot assemble the matrix", "does not fit", "strict");
            }
        }
    }

    /** The context is strict, so a kernel that had to drop a tier would be refused. */
    @BackendTest
    @OneTier
    void theDiagonalOnTensorBasesIsOneKernelAndStoresNothingAtThePoints(Platform platform) {
        assumeTrue(!platform.isGpu() || platform.tier().equals("gen"), "only the gen tier fuses");
        // The fast CPU backend has room for one batch of elements, which must be a small part of the mesh.
        int side = platform.resource().equals(Agreement.FAST_CPU) ? 14 : 3;
        Geometry box = new Geometry(Basis.lagrange(3, 2, Quadrature.gauss(4)), side, side, side);
        try (Ceed ceed = platform.openLean()) {
            Operator diffusion = box.diffusion(ceed);
            CeedVector diagonal = ceed.vector(box.nodes.length());
            diffusion.apply(ceed.vector(Numbers.random(random, diagonal.length())), diagonal);
            var before = ceed.usage();
            diffusion.assembly().diagonal(diagonal);
            assertThat(Arrays.stream(diagonal.toArray()).min().orElseThrow()).isPositive();
            assertThat(ceed.usage().modules() - before.modules()).isLessThanOrEqualTo(1);
            assertThat(ceed.usage().bytes() - before.bytes()).isLessThan(box.volumes.length);
        }
    }

    private static CeedVector assembled(Ceed ceed, Operator operator) {
        CeedVector coefficients = ceed.vector(operator.assembly().qfunctionLayout());
        operator.assembly().qfunction(coefficients);
        return coefficients;
    }

    private static double[] action(Ceed ceed, Operator operator, double[] input) {
        return written(ceed, input.length, output -> operator.apply(ceed.vector(input), output));
    }

    private static double area(Ceed ceed, Operator mass, int nodes) {
        return Arrays.stream(action(ceed, mass, Entries.filled(nodes, 1))).sum();
    }

    @BackendTest
    @Tag("t530")
    void theAssembledMassIsItsGeometricDataAndGivesTheAreaInItsPlace(Ceed ceed) {
        Operator mass = plane.mass(ceed);
        CeedVector coefficients = assembled(ceed, mass);
        assertClose("the data", coefficients.readPointData(mass.assembly().qfunctionLayout()), plane.volumes);
        mass.bind("qdata", coefficients);
        assertClose("the area", area(ceed, mass, plane.nodes.length()), plane.mesh.volume());
    }

    @BackendTest
    @Tag("t531")
    void theAssembledDiffusionReproducesTheOperatorEachTime(Ceed ceed) {
        Operator diffusion = plane.diffusion(ceed);
        double[] input = Numbers.random(random, plane.nodes.length());
        for (int time = 0; time < 2; time++) {
            double[] data = assembled(ceed, diffusion)
                    .readPointData(diffusion.assembly().qfunctionLayout());
            try (Ceed reference = Ceed.open(Agreement.REFERENCE)) {
                BilinearForm form = BilinearForm.on(plane.nodes, plane.basis, GRAD);
                CeedVector k = reference.vector(form.coefficientLayout());
                k.writePointData(form.coefficientLayout(), data);
                Operator general = form.build(reference, k);
                general.set("gain", 1.0);
                assertClose(
                        "the action",
                        action(reference, general, input),
                        action(reference, plane.diffusion(reference), input));
            }
        }
    }

    @BackendTest
    @Tag("t532")
    void theAssembledPhysicsNumbersItsSlotsInTheOrderOfDeclarationWithInputsSlower(Ceed ceed) {
        BilinearForm form = new BilinearForm()
                .from(plane.nodes, plane.basis, GRAD, INTERP)
                .to(plane.nodes, plane.basis, INTERP, GRAD);
        Operator operator = form.build(ceed);
        Restriction layout = operator.assembly().qfunctionLayout();
        assertThat(layout.components()).isEqualTo(9);
        assertClose(
                "the coefficients",
                assembled(ceed, operator).readPointData(layout),
                Numbers.times(BilinearForm.GAIN, form.coefficients()));
    }

    @BackendTest
    @Tag("t592")
    void theAssembledMassAtPointsIsTheirDataAndGivesTheirSumInItsPlace(Ceed ceed) {
        Cloud cloud = new Cloud(random, 2, 4, 1, 0, 9, 3, 2);
        Layout data = cloud.data(1);
        double[] masses = new double[data.length()];
        IntStream.range(0, cloud.cells()).forEach(cell -> {
            for (int point = 0; point < cloud.points.nodesIn(cell); point++) {
                masses[cloud.number(cell, point)] = random.nextDouble(0.5, 1.5);
            }
        });
        Operator mass = ceed.operator(Gallery.mass(1))
                .atPoints(cloud.points, ceed.vector(cloud.coordinates))
                .active("u", plane.nodes.restriction(), plane.basis)
                .passive("qdata", data.restriction(), ceed.vector(masses))
                .active("v", plane.nodes.restriction(), plane.basis)
                .build();
        Assembly assembly = mass.assembly();
        assertClose("the data", written(ceed, assembly.qfunctionLayout().length(), assembly::qfunction), masses);
        mass.bind("qdata", assembled(ceed, mass));
        assertClose(
                "the mass",
                area(ceed, mass, plane.nodes.length()),
                Arrays.stream(masses).sum());
    }
}
