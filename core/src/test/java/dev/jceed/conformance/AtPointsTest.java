package dev.jceed.conformance;

import static dev.jceed.Eval.GRAD;
import static dev.jceed.Eval.INTERP;
import static dev.jceed.Eval.NONE;
import static dev.jceed.conformance.Numbers.assertClose;
import static dev.jceed.conformance.Problem.U;
import static dev.jceed.conformance.Problem.V;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.jceed.Basis;
import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Gallery;
import dev.jceed.Operator;
import dev.jceed.Plan;
import dev.jceed.Quadrature;
import dev.jceed.Restriction;
import dev.jceed.conformance.Layout.Kind;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.Platform;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** Operators at arbitrary points. */
class AtPointsTest {
    static final Basis SQUARE = Basis.lagrange(2, 2, Quadrature.gauss(4));
    private static final Basis BILINEAR = Basis.lagrange(2, 1, Quadrature.gauss(2));

    private final Random random = new Random(590);

    /** As in the material point method: the points have state, which the physics reads and writes. */
    static Problem materialPoints(Random random, Cloud cloud) {
        Layout nodes = Layout.random(random, Kind.INTERLEAVED, cloud.cells(), 9, 2);
        return Problem.linear()
                .reads(U, nodes, SQUARE, INTERP, GRAD)
                .reads("state", cloud.data(2))
                .writes(V, nodes, SQUARE, INTERP, GRAD)
                .writes("new state", cloud.data(1));
    }

    private Plan checkMaterialPoints(Ceed ceed, int... pointsInCells) {
        Cloud cloud = new Cloud(random, 2, pointsInCells);
        return cloud.check(ceed, materialPoints(random, cloud));
    }

    @BackendTest
    void cellsMayBeEmptyAndTheOperatorKeepsItsTier(Ceed ceed, Platform platform) {
        Plan plan = checkMaterialPoints(ceed, 3, 0, 2, 0, 0);
        assertThat(platform.resource()).endsWith("/" + plan.tier());
        if (platform.isGpu() && plan.tier().equals("gen")) {
            assertThat(plan.source()).containsOnlyOnce("__global__");
        }
    }

    @BackendTest
    void otherCountsOfPointsCompileNothingWhereverTheCellsMeetTheBlocks(Ceed ceed) {
        checkMaterialPoints(ceed, 3, 0, 2, 0, 0);
        int[][] counts = {
            {1},
            {0, 0, 128, 128, 0},
            {127, 2, 0, 127, 1},
            {64, 32, 32, 257},
            random.ints(300, 0, 3).toArray()
        };
        for (int[] pointsInCells : counts) {
            assertThat(checkMaterialPoints(ceed, pointsInCells).compiled()).isFalse();
        }
    }

    @BackendTest
    void withNoPointsOrNoCellsAnApplyGivesZerosAndAnAddChangesNothing(Ceed ceed) {
        for (int cells : new int[] {4, 0}) {
            Cloud cloud = new Cloud(random, 2, new int[cells]);
            Problem problem = materialPoints(random, cloud);
            Map<String, double[]> values = problem.randomValues(1);
            Instance instance = cloud.build(ceed, problem, values, ceed.vector(cloud.coordinates));
            instance.operator().addAll(instance.vector(U), instance.vector(V));
            assertThat(instance.read(V)).isEqualTo(values.get(V));
            assertThat(instance.read("new state")).isEqualTo(values.get("new state"));
            instance.apply();
            assertThat(instance.read(V)).containsOnly(0);
            assertThat(instance.read("new state")).containsOnly(0);
        }
    }

    @BackendTest
    void vectorsAtPointsMayHaveNoEntries(Ceed ceed) {
        Restriction none = Restriction.atPoints(2, 0, new int[4], new int[0]);
        Layout nodes = Layout.random(random, Kind.INTERLEAVED, 3, 9, 1);
        CeedVector v = ceed.vector(Numbers.random(random, nodes.length()));
        mass(ceed, none, ceed.vector(new double[0]), nodes, ceed.vector(new double[0]))
                .apply(ceed.vector(Numbers.random(random, nodes.length())), v);
        assertThat(v.toArray()).containsOnly(0);
    }

    @BackendTest
    void oneCrowdedCellIsRightAndTakesNoMoreMemoryThanItsPointsSpreadEvenly(Ceed ceed, Platform platform) {
        int[] crowded = IntStream.range(0, 201).map(c -> c == 77 ? 5000 : 2).toArray();
        int[] even = IntStream.range(0, 201).map(c -> c == 77 ? 0 : 27).toArray();
        checkMaterialPoints(ceed, crowded);
        try (Ceed lean = platform.openLean()) {
            long evenBytes = bytesOf(lean, even);
            assertThat(bytesOf(lean, crowded)).isBetween(evenBytes * 99 / 100, evenBytes * 101 / 100);
        }
    }

    private long bytesOf(Ceed ceed, int[] pointsInCells) {
        long before = ceed.usage().bytes();
        Cloud cloud = new Cloud(random, 2, pointsInCells);
        Problem problem = materialPoints(random, cloud);
        cloud.build(ceed, problem, problem.randomValues(1), ceed.vector(cloud.coordinates))
                .apply();
        return ceed.usage().bytes() - before;
    }

    @BackendTest
    void eachApplyReadsTheCoordinatesAfresh(Ceed ceed) {
        Cloud cloud = new Cloud(random, 2, 3, 1, 4);
        Problem problem = materialPoints(random, cloud);
        Map<String, double[]> values = problem.randomValues(2);
        CeedVector places = ceed.vector(cloud.coordinates);
        Instance instance = cloud.build(ceed, problem, values, places);
        CeedVector earlier = ceed.vector(values.get(V).length);
        instance.operator().apply(instance.vector(U), earlier);
        double[] before = cloud.action(problem, values).get(V);
        cloud.move(random);
        places.copyFrom(cloud.coordinates);
        instance.apply();
        assertClose("before the move", earlier.toArray(), before);
        assertClose("after it", instance.read(V), cloud.action(problem, values).get(V));
    }

    @BackendTest
    @Tag("t593")
    void onALineCellsMayHaveUnequalCountsAndAWeightIsOne(Ceed ceed) {
        Basis line = Basis.lagrange(1, 2, Quadrature.gauss(3));
        Cloud cloud = new Cloud(random, 1, 5, 4, 3);
        cloud.check(
                ceed,
                Problem.linear()
                        .reads(U, Layout.random(random, Kind.BLOCKED, 3, 3, 1), line, INTERP, GRAD)
                        .weights(line)
                        .writes(V, Layout.pointData(3, 3, 1), line, INTERP, INTERP));
    }

    @BackendTest
    void inACubeFieldsMayHaveUnequalBasesAndShareTheOutput(Ceed ceed) {
        Basis fine = Basis.lagrange(3, 2, Quadrature.gaussLobatto(3));
        Basis coarse = Basis.lagrange(3, 1, Quadrature.gauss(1));
        Cloud cloud = new Cloud(random, 3, 7, 0, 150, 1);
        cloud.check(
                ceed,
                Problem.linear()
                        .reads(U, Layout.random(random, Kind.OFFSETS, 4, 27, 1), fine, GRAD)
                        .writes(V, Layout.within(random, 90, 4, 27, 1), fine, GRAD)
                        .writes(V, Layout.within(random, 90, 4, 8, 3), coarse, INTERP));
    }

    @BackendTest
    void outputsAtThePointsMayShareAVector(Ceed ceed) {
        Cloud cloud = new Cloud(random, 2, 3, 0, 2);
        cloud.check(
                ceed,
                Problem.linear()
                        .reads(U, cloud.data(1))
                        .writes("state", cloud.data(2))
                        .writes("state", cloud.data(2)));
    }

    @BackendTest
    void restrictionsMayBeOriented(Ceed ceed) {
        Cloud cloud = new Cloud(random, 2, 3, 0, 140);
        int[] offsets = random.ints(12, 0, 7).toArray();
        boolean[] flips = new boolean[12];
        byte[] rows = new byte[36];
        IntStream.range(0, 12).forEach(i -> flips[i] = random.nextBoolean());
        IntStream.range(0, 36).forEach(i -> rows[i] = (byte) random.nextInt(-2, 3));
        double[] u = Numbers.random(random, 7);

        double[] gathered = new double[12];
        Arrays.setAll(gathered, i -> flips[i] ? -u[offsets[i]] : u[offsets[i]]);
        Layout apart = Layout.pointData(3, 4, 1);
        Problem local = Problem.linear().reads(U, apart, BILINEAR, INTERP).writes(V, apart, BILINEAR, GRAD);
        double[] byElement = cloud.action(local, Map.of(U, gathered)).get(V);
        double[] expected = new double[7];
        for (int i = 0; i < rows.length; i++) {
            int row = i / 3;
            int column = row + i % 3 - 1;
            if (column >= 0 && column / 4 == row / 4) {
                expected[offsets[column]] += rows[i] * byElement[row];
            }
        }

        Restriction plain = Restriction.interleaved(4, 1, 7, offsets);
        CeedVector v = ceed.vector(7);
        ceed.operator(local.physics())
                .atPoints(cloud.points, ceed.vector(cloud.coordinates))
                .active("field0", plain.oriented(flips), BILINEAR)
                .active("field1", plain.curlOriented(rows), BILINEAR)
                .build()
                .apply(ceed.vector(u), v);
        assertClose("the output", v.toArray(), expected);
    }

    private static Operator mass(Ceed ceed, Restriction points, CeedVector places, Layout nodes, CeedVector data) {
        return ceed.operator(Gallery.mass(1))
                .atPoints(points, places)
                .active("u", nodes.restriction(), SQUARE)
                .passive("qdata", points.withComponents(1), data)
                .active("v", nodes.restriction(), SQUARE)
                .build();
    }

    /** Each cell has the points of a Gauss rule whose weights are 1, and which integrates its determinant exactly. */
    @BackendTest
    @Tag("t590")
    @Tag("t591")
    void aMassOperatorSumsToTheCountOfPointsAndWithTheirGeometryToTheArea(Ceed ceed) {
        BoxMesh mesh = new BoxMesh(random, SQUARE, 3, 3);
        int[] starts = IntStream.rangeClosed(0, 9).map(cell -> 4 * cell).toArray();
        Restriction points =
                Restriction.atPoints(2, 36, starts, IntStream.range(0, 36).toArray());
        double[] coordinates = new double[72];
        Arrays.setAll(coordinates, i -> (2 * DenseBasis.digit(i / 2, i % 2, 2) - 1) / Math.sqrt(3));
        CeedVector places = ceed.vector(coordinates);
        Layout nodes = mesh.interleaved(1);
        CeedVector data = ceed.vector(Entries.filled(36, 1));
        CeedVector ones = ceed.vector(Entries.filled(nodes.length(), 1));
        CeedVector v = ceed.vector(nodes.length());
        Operator mass = mass(ceed, points, places, nodes, data);
        mass.apply(ones, v);
        assertClose("the count", Arrays.stream(v.toArray()).sum(), 36);
        assertThat(mass.describe()).contains("at points", "36 points in all");

        ceed.operator(Gallery.massBuild(2))
                .atPoints(points, places)
                .active("dx", mesh.interleaved(2).restriction(), SQUARE)
                .weights("weights", SQUARE)
                .active("qdata", points.withComponents(1))
                .build()
                .apply(ceed.vector(mesh.coordinates()), data);
        mass.apply(ones, v);
        assertClose("the area", Arrays.stream(v.toArray()).sum(), mesh.volume());
    }

    @BackendTest
    @Tag("t599")
    void aSequentialCompositeCarriesValuesToThePointsAndBack(Ceed ceed) {
        Cloud cloud = new Cloud(random, 2, 4, 0, 9, 4);
        Layout nodes = Layout.random(random, Kind.INTERLEAVED, 4, 9, 1);
        Problem there = new Problem(new LinearLaw(new double[] {1}))
                .reads(U, nodes, SQUARE, INTERP)
                .writes(V, nodes, SQUARE, INTERP);
        double[] u = Numbers.random(random, nodes.length());
        CeedVector places = ceed.vector(cloud.coordinates);
        CeedVector between = ceed.vector(cloud.pointCount);
        Operator toPoints = ceed.operator(Gallery.identity(1, INTERP, NONE))
                .atPoints(cloud.points, places)
                .active("input", nodes.restriction(), SQUARE)
                .passive("output", cloud.points.withComponents(1), between)
                .build();
        Operator toNodes = ceed.operator(Gallery.identity(1, NONE, INTERP))
                .atPoints(cloud.points, places)
                .passive("input", cloud.points.withComponents(1), between)
                .active("output", nodes.restriction(), SQUARE)
                .build();
        CeedVector v = ceed.vector(nodes.length());
        ceed.composite(toPoints, toNodes).sequential().build().apply(ceed.vector(u), v);
        assertClose("the output", v.toArray(), cloud.action(there, Map.of(U, u)).get(V));
    }

    @BackendTest
    void whatDoesNotFitThePointsIsRefusedWithTheCause(Ceed ceed) {
        Cloud cloud = new Cloud(random, 2, 3, 2);
        CeedVector places = ceed.vector(cloud.coordinates);
        Operator.Builder builder = ceed.operator(Gallery.mass(1));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.atPoints(cloud.points, ceed.vector(3)))
                .withMessageContaining("need 14 entries");
        builder.atPoints(cloud.points, places);
        assertThatIllegalStateException().isThrownBy(() -> builder.atPoints(cloud.points, places));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.active("qdata", Restriction.pointData(2, 3, 1)))
                .withMessageContainingAll("'qdata'", "withComponents(1)");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.active("u", Restriction.pointData(3, 9, 1), SQUARE))
                .withMessageContainingAll("'u'", "3 elements");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> builder.active(
                        "u", Restriction.pointData(2, 3, 1), Basis.triangle(1, Quadrature.triangleOfDegree(2))))
                .withMessageContainingAll("'u'", "tensor");
        assertThatIllegalArgumentException()
                .isThrownBy(() ->
                        builder.active("u", Restriction.pointData(2, 2, 1), Basis.lagrange(1, 1, Quadrature.gauss(2))))
                .withMessageContainingAll("'u'", "1D", "2 coordinates");
    }

    @BackendTest
    @Tag("rule8")
    void anApplyMayNotWriteTheCoordinates(Ceed ceed) {
        Cloud cloud = new Cloud(random, 2, 3, 2);
        CeedVector places = ceed.vector(cloud.coordinates);
        Layout nodes = Layout.interleaved(9, 1, 14, random.ints(18, 0, 14).toArray());
        Operator mass = mass(ceed, cloud.points, places, nodes, ceed.vector(Entries.random(random, 7)));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> mass.apply(ceed.vector(Entries.random(random, 14)), places))
                .withMessageContainingAll("the output", "overlaps the point coordinates");
    }
}
