package dev.jceed.internal.bakeoff;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CaseTest {
    private static final CubeMesh SMALL = new CubeMesh(3, 2, 4);

    @Test
    void aTargetGivesTheMeshThatTheLibceedDriverChose() {
        for (Reference reference : Reference.large()) {
            Case posed = Case.of(
                    reference.problem(), reference.degree(), Size.parse("1e7"), Geometry.STORED, Layout.BLOCKED);
            assertThat(posed.box()).isEqualTo(reference.size());
            assertThat(posed.unknowns()).isEqualTo(reference.unknowns());
        }
    }

    @Test
    void aTinyTargetGivesOneElement() {
        assertThat(Size.parse("1").box(Problem.BP2, 8)).isEqualTo(new CubeMesh(1, 1, 1));
    }

    @ParameterizedTest
    @EnumSource
    void theClosedFormOfTheInputsNormEqualsTheSum(Problem problem) {
        Case posed = Case.of(problem, problem.number(), SMALL, Geometry.STORED, Layout.INTERLEAVED);
        double squares = Arrays.stream(posed.input()).map(x -> x * x).sum();
        assertThat(posed.inputNorm()).isCloseTo(Math.sqrt(squares), withinPercentage(1e-10));
    }

    @Test
    void theLeastBytesCountVectorsOffsetsAndGeometry() {
        // 945 unknowns, 24 elements of 27 nodes and 64 points, and 60 vertices.
        long vectorsAndOffsets = 16 * 945 + 4 * 24 * 27;
        assertThat(Case.of(Problem.BP4, 2, SMALL, Geometry.STORED, Layout.BLOCKED)
                        .leastBytes())
                .isEqualTo(vectorsAndOffsets + 8 * 24 * 64 * 6);
        assertThat(Case.of(Problem.BP4, 2, SMALL, Geometry.ONTHEFLY, Layout.BLOCKED)
                        .leastBytes())
                .isEqualTo(vectorsAndOffsets + 24 * 60 + 32 * 24);
    }

    @ParameterizedTest
    @ValueSource(strings = {"2e9", "700x700x700", "999999999x999999999x999999999"})
    void aMeshTooLargeToIndexIsRefusedBeforeAnythingIsAllocated(String size) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Case.of(Problem.BP1, 1, Size.parse(size), Geometry.STORED, Layout.BLOCKED))
                .withMessageContaining("smaller size");
    }

    @Test
    void theDistanceBetweenCheckValuesSeesAnErrorInEither() {
        Case posed = Case.of(Problem.BP1, 2, SMALL, Geometry.STORED, Layout.BLOCKED);
        CheckValues reference = new CheckValues(3, 4);
        assertThat(new CheckValues(3, 5).distanceFrom(reference, posed)).isEqualTo(0.25);
        assertThat(new CheckValues(3 - 2 * posed.inputNorm(), 4).distanceFrom(reference, posed))
                .isCloseTo(0.5, withinPercentage(1e-10));
        assertThat(new CheckValues(Double.NaN, 4).distanceFrom(reference, posed))
                .isNaN();
    }
}
