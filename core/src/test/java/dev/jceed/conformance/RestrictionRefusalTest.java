package dev.jceed.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.jceed.Restriction;
import dev.jceed.Restriction.Strides;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** No restriction that reaches outside its vector can be made. */
class RestrictionRefusalTest {
    private static final int[] TABLE = {0, 1, 1, 2, 5, 3};

    @Test
    void aNodeNumberOutOfRangeIsRefusedWithItsPlace() {
        String message = "node number 5 at node 0 of element 2 is out of range: there are 5 nodes";

        assertRefused(() -> Restriction.interleaved(2, 3, 5, TABLE), message);
        assertRefused(() -> Restriction.blocked(2, 3, 5, TABLE), message);
        assertThat(Restriction.blocked(2, 3, 6, TABLE).length()).isEqualTo(18);
    }

    @Test
    void aNegativeOffsetCannotMarkABoundary() {
        assertRefused(
                () -> Restriction.offsets(2, 1, 1, 9, new int[] {0, 1, 1, -3}),
                "offset -3 at node 1 of element 1 is out of range: it is negative");
    }

    @Test
    void anOffsetMustLeaveRoomForItsLastComponent() {
        assertRefused(
                () -> Restriction.offsets(2, 3, 4, 13, TABLE),
                "offset 5 at node 0 of element 2 is out of range: the vector has 13 entries, and each node takes 3 of"
                        + " them, 4 apart");
        assertThat(Restriction.offsets(2, 3, 4, 14, TABLE).elementCount()).isEqualTo(3);
    }

    @Test
    void aTableMustMakeWholeElements() {
        assertRefused(
                () -> Restriction.interleaved(4, 1, 6, TABLE), "6 node numbers do not make whole elements of 4 nodes");
    }

    @Test
    void stridesMustStayInsideTheVector() {
        assertRefused(
                () -> Restriction.strided(3, 2, 2, 11, new Strides(1, 2, 4)),
                "at position 11, but the vector has 11 entries");
        assertRefused(() -> new Strides(1, -2, 4), "the component stride must be at least 0, but is -2");
    }

    @Test
    void sizesThatWouldOverflowAreRefusedAndNeverWrap() {
        assertRefused(() -> Restriction.interleaved(2, 3, 1L << 30, TABLE), "under 2^31 entries");
        assertRefused(() -> Restriction.blocked(2, 1, (1L << 32) + 6, TABLE), "under 2^31 entries");
        assertRefused(() -> Restriction.offsets(2, 1, 1, 1L << 31, TABLE), "at most 2147483647, but is 2147483648");
        assertRefused(() -> Restriction.offsets(2, 5, 1L << 30, 100, TABLE), "offset 0 at node 0 of element 0");
        assertRefused(
                () -> Restriction.strided(5, 1, 1, 100, new Strides(0, 0, 1L << 62)), "position 18446744073709551616");
        assertRefused(() -> Restriction.pointData(1L << 58, 8, 8), "the number of elements must be at most");
    }

    @Test
    void countsBelowTheirLeastAreRefused() {
        assertRefused(
                () -> Restriction.interleaved(0, 1, 6, TABLE), "nodes in an element must be at least 1, but is 0");
        assertRefused(() -> Restriction.blocked(2, 0, 6, TABLE), "components must be at least 1, but is 0");
        assertRefused(() -> Restriction.offsets(2, 2, 0, 9, TABLE), "component stride must be at least 1, but is 0");
        assertRefused(() -> Restriction.pointData(-1, 2, 2), "elements must be at least 0, but is -1");
    }

    private static void assertRefused(ThrowingCallable call, String message) {
        assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(message);
    }
}
