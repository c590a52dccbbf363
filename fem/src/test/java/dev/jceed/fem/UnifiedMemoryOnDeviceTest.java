package dev.jceed.fem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jceed.Ceed;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.OneTier;
import dev.jceed.testing.Platform;
import dev.jceed.testing.SimulatedRuntime;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** Counts the runtime's copies in a whole solve on two ranks: the mesh's tables, the halos and the result. */
@OneTier
@Tag("extended")
class UnifiedMemoryOnDeviceTest {
    @BackendTest
    void onlySeparateMemoryIsCopied(Platform platform) {
        assumeTrue(platform.name().equals("sim-mi300a"), "only that platform has unified memory and counts copies");
        SimulatedRuntime runtime = platform.simulation().orElseThrow();

        solve(platform, "memory=unified");
        assertThat(runtime.ledger().launches()).isPositive();
        assertThat(runtime.ledger().copies()).isZero();

        solve(platform, "memory=separate");
        assertThat(runtime.ledger().copies()).isPositive();
    }

    private static void solve(Platform platform, String memory) {
        SpatialFunction exact = (x, y, _) -> 1 + x * y + 3 * y * y;
        List<Double> errors = ThreadRanks.run(2, (ranks, _) -> {
            try (Ceed ceed = platform.open(memory)) {
                Poisson poisson = Poisson.on(Mesh.box(ranks, CellShape.QUADRILATERAL, 5, 4), 2)
                        .source(-6);
                List.of("xmin", "xmax", "ymin", "ymax").forEach(side -> poisson.fix(side, exact));
                return poisson.solve(ceed).field().l2Error(exact);
            }
        });
        assertThat(errors).hasSize(2).allMatch(error -> error < 1e-6);
    }
}
