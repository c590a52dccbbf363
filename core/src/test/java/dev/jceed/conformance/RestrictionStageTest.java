package dev.jceed.conformance;

import static dev.jceed.conformance.Applied.gather;
import static dev.jceed.conformance.Applied.scatter;
import static dev.jceed.conformance.Numbers.assertClose;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Restriction;
import dev.jceed.Restriction.Strides;
import dev.jceed.Stages;
import dev.jceed.conformance.Layout.Kind;
import dev.jceed.testing.BackendTest;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Restrictions applied by themselves. */
class RestrictionStageTest {
    /** Three elements of two nodes in a row. */
    private static final Restriction ROW = Restriction.interleaved(2, 1, 4, new int[] {0, 1, 1, 2, 2, 3});

    private static final boolean[] FLIPS = {false, false, true, true, false, true};

    /** The identity, a swap that negates one node, and a shear. */
    private static final byte[] ROWS = {0, 1, 0, 0, 1, 0, 0, 0, -1, 1, 0, 0, 0, 1, -2, 0, 1, 0};

    private static final double[] NODAL = {10, 11, 13, 17};
    private static final double[] LOCAL = {1, 2, 4, 8, 16, 64};

    /** With 7 nodes each, more than a block has threads, and a prime. */
    private static final int ELEMENTS = 83;

    private final Random random = new Random(3);

    @BackendTest
    @Tag("t200")
    @Tag("t202")
    @Tag("t203")
    @Tag("t213")
    void everyLayoutIsGatheredAndSummedWhenTheLastBlockIsNotFull(Ceed ceed) {
        for (Kind kind : Kind.values()) {
            check(ceed, Layout.random(random, kind, ELEMENTS, 7, 3));
        }
    }

    @BackendTest
    @Tag("t208")
    void someElementsAloneAreGatheredAndSummedThroughAPartOfTheTable(Ceed ceed) {
        Restriction all = Layout.random(random, Kind.BLOCKED, 8, 2, 1).restriction();
        Restriction last = Restriction.offsets(2, 1, 1, all.length(), Arrays.copyOfRange(all.offsets(), 10, 16));
        double[] nodal = Numbers.random(random, all.length());
        double[] local = Numbers.random(random, 6);

        assertThat(gather(ceed, last, nodal)).isEqualTo(Arrays.copyOfRange(gather(ceed, all, nodal), 10, 16));
        assertClose("the sums", scatter(ceed, last, local), scatter(ceed, all, Applied.joined(new double[10], local)));
    }

    @BackendTest
    @Tag("t217")
    @Tag("t220")
    void flipsNegateNodesBothWaysAndAnUnsignedCopyHasNone(Ceed ceed) {
        Restriction oriented = ROW.oriented(FLIPS);

        assertThat(gather(ceed, oriented, NODAL)).containsExactly(10, 11, -11, -13, 13, -17);
        assertThat(scatter(ceed, oriented, LOCAL)).containsExactly(1, 2 - 4, 16 - 8, -64);
        for (Restriction plain : List.of(oriented.unsigned(), oriented.unoriented())) {
            assertThat(gather(ceed, plain, NODAL)).containsExactly(10, 11, 11, 13, 13, 17);
            assertThat(scatter(ceed, plain, LOCAL)).containsExactly(1, 2 + 4, 8 + 16, 64);
        }
    }

    @BackendTest
    @Tag("t218")
    void theScatterUsesTheTransposeOfTheRowsAndAnUnsignedCopyKeepsTheirSwaps(Ceed ceed) {
        Restriction mixing = ROW.curlOriented(ROWS);

        assertThat(gather(ceed, mixing, NODAL)).containsExactly(10, 11, -13, 11, 13 - 2 * 17, 17);
        assertThat(scatter(ceed, mixing, LOCAL)).containsExactly(1, 2 + 8, 16 - 4, 64 - 2 * 16);
        assertThat(gather(ceed, mixing.unsigned(), NODAL)).containsExactly(10, 11, 13, 11, 13 + 2 * 17, 17);
        assertThat(scatter(ceed, mixing.unsigned(), LOCAL)).containsExactly(1, 2 + 8, 16 + 4, 64 + 2 * 16);
        assertThat(gather(ceed, mixing.unoriented(), NODAL)).containsExactly(10, 11, 11, 13, 13, 17);
    }

    @BackendTest
    @Tag("t217")
    @Tag("t219")
    void orientationsActOnAllComponentsAlikeWhenTheLastBlockIsNotFull(Ceed ceed) {
        for (Kind kind : List.of(Kind.INTERLEAVED, Kind.BLOCKED, Kind.OFFSETS)) {
            Layout plain = Layout.random(random, kind, ELEMENTS, 7, 3);
            Layout mixing = plain.curlOriented(random);
            List.of(plain.oriented(random), mixing, mixing.unsigned(), mixing.oriented(random))
                    .forEach(layout -> check(ceed, layout));
        }
        check(ceed, Layout.random(random, Kind.BLOCKED, ELEMENTS, 1, 3).curlOriented(random));
    }

    @BackendTest
    void aZeroInARowKeepsANeighbourThatIsNotANumberOut(Ceed ceed) {
        Restriction mixing = ROW.curlOriented(ROWS);
        double[] nodal = {Double.POSITIVE_INFINITY, 11, 13, 17};
        double[] local = {Double.POSITIVE_INFINITY, 2, 4, 8, 16, 64};

        assertThat(gather(ceed, mixing, nodal)).startsWith(Double.POSITIVE_INFINITY, 11);
        assertThat(scatter(ceed, mixing, local)).startsWith(Double.POSITIVE_INFINITY, 2 + 8);
    }

    @BackendTest
    void anOrientationIsCopied(Ceed ceed) {
        boolean[] flips = FLIPS.clone();
        byte[] rows = ROWS.clone();
        rows[0] = 9;
        Restriction oriented = ROW.oriented(flips);
        Restriction mixing = ROW.curlOriented(rows);
        assertThat(rows[0]).isEqualTo((byte) 9);
        Arrays.fill(flips, true);
        Arrays.fill(rows, (byte) 0);

        assertThat(gather(ceed, oriented, NODAL)).startsWith(10, 11, -11);
        assertThat(gather(ceed, mixing, NODAL)).startsWith(10, 11, -13);
    }

    @BackendTest
    @Tag("t209")
    void multiplicityCountsTheNodesAtEachEntryWhateverTheirOrientation(Ceed ceed) {
        Layout plain = Layout.random(random, Kind.OFFSETS, ELEMENTS, 4, 3);
        Layout overlapping = Layout.strided(5, 4, 3, 50, new Strides(3, 1, 9));

        for (Layout layout : List.of(plain, plain.oriented(random), plain.curlOriented(random), overlapping)) {
            double[] counts = new double[layout.length()];
            for (int i = 0; i < layout.elements() * 12; i++) {
                counts[layout.positions().of(i / 12, i % 4, i / 4 % 3)]++;
            }
            CeedVector result = ceed.vector(layout.restriction());
            Stages.multiplicity(ceed, layout.restriction()).build().applyTo(result);

            assertThat(result.toArray()).isEqualTo(counts).contains(0, 1, 2);
        }
    }

    @BackendTest
    void withNoElementsNothingIsGatheredAndTheSumsAreZero(Ceed ceed) {
        Restriction none = Restriction.interleaved(2, 1, 4, new int[0]);

        for (Restriction restriction : List.of(none, none.oriented(new boolean[0]), none.curlOriented(new byte[0]))) {
            assertThat(gather(ceed, restriction, NODAL)).isEmpty();
            assertThat(scatter(ceed, restriction, new double[0])).containsExactly(0, 0, 0, 0);
        }
    }

    @Test
    @Tag("t214")
    @Tag("t215")
    void theOffsetsAreHandedOutAsACopyOfPositions() {
        Restriction nodes = Restriction.interleaved(2, 3, 4, new int[] {3, 1, 1, 2});
        Arrays.fill(nodes.offsets(), -1);

        assertThat(nodes.offsets()).containsExactly(9, 3, 3, 6);
        assertThat(nodes.oriented(new boolean[4]).offsets()).containsExactly(9, 3, 3, 6);
    }

    @Test
    @Tag("t210")
    @Tag("t212")
    void aDescriptionNamesTheKindAndTheSizesWithNoPadding() {
        String sizes = " restriction of 4 entries to 3 elements of 2 nodes with 1 component";

        assertThat(ROW.oriented(FLIPS)).hasToString("oriented" + sizes);
        assertThat(ROW.curlOriented(ROWS).unsigned()).hasToString("curl-oriented" + sizes);
        assertThat(ROW.curlOriented(ROWS).unoriented()).hasToString("offset" + sizes);
        assertThat(Restriction.strided(3, 2, 1, 4, new Strides(1, 0, 1))).hasToString("strided" + sizes);
    }

    private void check(Ceed ceed, Layout layout) {
        Restriction restriction = layout.restriction();
        double[] nodal = Numbers.random(random, layout.length());
        double[] local = Numbers.random(random, restriction.elementVectorLength());
        double[] gathered = new double[local.length];
        double[] sums = new double[nodal.length];
        for (int i = 0; i < local.length; i++) {
            int row = i;
            int line = i / layout.nodes();
            layout.forEachTerm(
                    line / layout.components(), i % layout.nodes(), line % layout.components(), (position, factor) -> {
                        gathered[row] += factor * nodal[position];
                        sums[position] += factor * local[row];
                    });
        }

        assertClose("the gather of the " + restriction, gather(ceed, restriction, nodal), gathered);
        assertClose("the scatter of the " + restriction, scatter(ceed, restriction, local), sums);
        assertClose(
                "the added scatter of the " + restriction,
                Applied.addedTo(ceed, Stages.scatter(ceed, restriction), local, nodal),
                Numbers.sum(nodal, sums));
    }
}
