package dev.jceed.internal.bakeoff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.Ceed;
import dev.jceed.Operator;
import dev.jceed.testing.KernelCollection;
import dev.jceed.testing.OnPlatform;
import dev.jceed.testing.Platform;
import java.lang.foreign.Arena;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Diagonals and matrices against libCEED's check values. The geometry mode and the layout alternate. */
@OnPlatform
class BakeOffAssemblyTest {
    @ParameterizedTest
    @EnumSource(names = {"DIAGONAL", "MATRIX"})
    @Tag("extended")
    void assemblyGivesLibceedsCheckValues(Task task, Platform platform) {
        // Only the kernels of applies are held to using no scratch memory.
        KernelCollection.setApart(platform, "assembly");
        // A simulated runtime compiles each kernel with g++, so it takes BP2 at degree 1 and BP3 at degree 2.
        List<Reference> rows = Reference.small(task).stream()
                .filter(row -> platform.simulation().isEmpty()
                        || (row.degree() <= 2 && row.problem().number() == row.degree() + 1))
                .toList();

        List<CheckValues> checks =
                rows.parallelStream().map(row -> assemble(platform, posed(row))).toList();

        assertThat(rows).isNotEmpty();
        for (int i = 0; i < rows.size(); i++) {
            rows.get(i).assertMatchedBy(posed(rows.get(i)), checks.get(i));
        }
    }

    private static Case posed(Reference row) {
        return row.posed(
                (row.degree() + row.problem().number()) % 3 == 0 ? Geometry.ONTHEFLY : Geometry.STORED,
                row.degree() % 2 == 0 ? Layout.BLOCKED : Layout.INTERLEAVED);
    }

    /** At a high degree an assembly kernel may drop a tier. */
    private static CheckValues assemble(Platform platform, Case posed) {
        try (Ceed ceed = platform.open("strict=" + (posed.degree() <= 2));
                Arena arena = Arena.ofConfined()) {
            BakeOff bakeOff = new BakeOff(ceed, posed, arena);
            try (Operator operator = bakeOff.newOperator()) {
                // A second call must replace the first one's result.
                bakeOff.perform(operator);
                bakeOff.perform(operator);
                return bakeOff.checkValues();
            }
        }
    }
}
