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
import dev.jceed.Quadrature;
import dev.jceed.Restriction;
import dev.jceed.Restriction.Strides;
import dev.jceed.conformance.Layout.Kind;
import dev.jceed.testing.BackendTest;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class RestrictionTest {
    /** Three elements of two nodes, among five nodes. Node 3 is unused. */
    private static final int[] NODES = {4, 0, 0, 2, 2, 1};

    private static final double[] NODAL = {10, 11, 12, 13, 14, 15, 16, 17, 18, 19};

    /** As {@code [element][component][node]}. */
    private static final double[] LOCAL = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048};

    private static final Restriction BY_ELEMENT = Restriction.strided(3, 2, 2, 12, new Strides(1, 2, 4));

    private final Random random = new Random(2);

    @BackendTest
    @Tag("t200")
    @Tag("t205")
    @Tag("t207")
    void anInterleavedRestrictionCopiesSharedNodesAndItsTransposeSumsThem(Ceed ceed) {
        Restriction nodes = Restriction.interleaved(2, 2, 5, NODES);

        assertThat(move(ceed, nodes, NODAL, BY_ELEMENT))
                .containsExactly(18, 10, 19, 11, 10, 14, 11, 15, 14, 12, 15, 13);
        assertThat(move(ceed, BY_ELEMENT, LOCAL, nodes))
                .containsExactly(2 + 16, 8 + 64, 512, 2048, 32 + 256, 128 + 1024, 0, 0, 1, 4);
    }

    @BackendTest
    @Tag("t204")
    @Tag("t206")
    void aBlockedRestrictionKeepsEachComponentInOneRun(Ceed ceed) {
        Restriction nodes = Restriction.blocked(2, 2, 5, NODES);

        assertThat(move(ceed, nodes, NODAL, BY_ELEMENT))
                .containsExactly(14, 10, 19, 15, 10, 12, 15, 17, 12, 11, 17, 16);
        assertThat(move(ceed, BY_ELEMENT, LOCAL, nodes))
                .containsExactly(2 + 16, 512, 32 + 256, 0, 1, 8 + 64, 2048, 128 + 1024, 0, 4);
    }

    @BackendTest
    void aRestrictionKeepsItsOwnCopyOfTheTable(Ceed ceed) {
        int[] table = NODES.clone();
        List<Restriction> restrictions = List.of(
                Restriction.interleaved(2, 2, 5, table),
                Restriction.blocked(2, 2, 5, table),
                Restriction.offsets(2, 2, 3, 10, table));
        assertThat(table).isEqualTo(NODES);
        Arrays.fill(table, -1);

        assertThat(restrictions)
                .map(nodes -> move(ceed, nodes, NODAL, BY_ELEMENT)[2])
                .containsExactly(19., 19., 17.);
    }

    @BackendTest
    @Tag("t201")
    @Tag("t509")
    void stridesMayComeInAnyOrderLeaveGapsOrReachAnEntryTwice(Ceed ceed) {
        List<Layout> layouts = List.of(
                strided(105, 1, 5, 15),
                strided(105, 3, 1, 15),
                strided(105, 1, 35, 5),
                strided(105, 21, 1, 3),
                strided(105, 7, 35, 1),
                strided(105, 21, 7, 1),
                strided(109, 1, 5, 15),
                strided(260, 2, 11, 37),
                strided(87, 3, 1, 12),
                strided(15, 1, 5, 0),
                strided(1, 0, 0, 0),
                // As many entries as positions, but some are reached twice and others never.
                strided(105, 1, 4, 15));
        for (int i = 0; i < layouts.size(); i++) {
            Agreement.check(
                    ceed,
                    Problem.linear()
                            .reads(U, layouts.get(i))
                            .writes(V, layouts.reversed().get(i)));
        }
    }

    @BackendTest
    void spacesThatShareAVectorLeaveEachOtherAndTheRestAlone(Ceed ceed) {
        Basis velocity = Basis.lagrange(2, 2, Quadrature.gauss(3));
        Basis pressure = Basis.lagrange(2, 1, Quadrature.gauss(3));
        Layout first = Layout.offsets(9, 2, 40, 120, random.ints(5 * 9, 0, 40).toArray());
        Layout second = Layout.offsets(4, 1, 1, 120, random.ints(5 * 4, 90, 110).toArray());

        Agreement.check(
                ceed,
                Problem.linear()
                        .reads(U, first, velocity, GRAD)
                        .reads(U, second, pressure, INTERP)
                        .writes(V, second, pressure, INTERP)
                        .writes(V, first, velocity, GRAD));
    }

    @BackendTest
    void twoRestrictionsThatEachCoverTheOutputAreSummed(Ceed ceed) {
        Agreement.check(
                ceed,
                Problem.linear()
                        .reads(U, strided(105, 1, 5, 15))
                        .writes(V, strided(105, 1, 5, 15))
                        .writes(V, strided(105, 21, 1, 3)));
    }

    @BackendTest
    void pointDataIsCopiedInAndOutAsElementComponentPoint(Ceed ceed) {
        Restriction points = Restriction.pointData(3, 2, 2);
        CeedVector data = ceed.vector(points);
        CeedVector plain = ceed.vector(BY_ELEMENT);

        data.writePointData(points, LOCAL);
        identity(ceed, points, BY_ELEMENT).apply(data, plain);
        assertThat(plain.toArray()).isEqualTo(LOCAL);

        data.fill(-1);
        identity(ceed, BY_ELEMENT, points).apply(plain, data);
        assertThat(data.readPointData(points)).isEqualTo(LOCAL);
    }

    @BackendTest
    void anElementThatListsANodeTwiceSumsBothParts(Ceed ceed) {
        Restriction nodes = Restriction.interleaved(2, 2, 2, new int[] {1, 1, 0, 1, 0, 0});

        assertThat(move(ceed, BY_ELEMENT, LOCAL, nodes))
                .containsExactly(16 + 256 + 512, 64 + 1024 + 2048, 1 + 2 + 32, 4 + 8 + 128);
    }

    @Test
    @Tag("t210")
    @Tag("t211")
    void aRestrictionReportsItsSizes() {
        assertThat(Layout.random(random, Kind.BLOCKED, 3, 4, 2).restriction())
                .hasToString("offset restriction of 20 entries to 3 elements of 4 nodes with 2 components")
                .extracting(
                        Restriction::elementCount,
                        Restriction::nodesPerElement,
                        Restriction::components,
                        Restriction::length)
                .containsExactly(3L, 4, 2, 20L);
        assertThat(BY_ELEMENT)
                .hasToString("strided restriction of 12 entries to 3 elements of 2 nodes with 2 components");
    }

    @Test
    void sizesPastTwoToTheThirtyFirstStayExactWhereThereIsNoTable() {
        long elements = 5_000_000_000L;

        assertThat(Restriction.pointData(elements, 27, 6).length()).isGreaterThanOrEqualTo(elements * 162);
        assertThat(Restriction.strided(elements, 8, 1, elements * 8, new Strides(1, 0, 8))
                        .elementCount())
                .isEqualTo(elements);
    }

    /** Seven elements of five nodes with three components. */
    private static Layout strided(int length, int node, int component, int element) {
        return Layout.strided(7, 5, 3, length, new Strides(node, component, element));
    }

    private static Operator identity(Ceed ceed, Restriction from, Restriction to) {
        return ceed.operator(Gallery.identity(2, NONE, NONE))
                .active("input", from)
                .active("output", to)
                .build();
    }

    private static double[] move(Ceed ceed, Restriction from, double[] values, Restriction to) {
        CeedVector result = ceed.vector(to);
        identity(ceed, from, to).apply(ceed.vector(values), result);
        return result.toArray();
    }
}
