package dev.jceed.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringWriter;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressBarTest {
    @Test
    void theLineIsRedrawnAtMostTenTimesASecondFitsTheScreenAndIsErased() {
        StringWriter terminal = new StringWriter();
        AtomicLong milliseconds = new AtomicLong();
        try (ProgressBar progress = new ProgressBar(terminal, () -> 1_000_000 * milliseconds.addAndGet(60))) {
            progress.stage("Solving");
            progress.phase("multigrid, pattern");
            progress.converge(1, 1e-1, 1e-8);
            progress.phase("hidden by the bar");
            progress.converge(2, 0.9e-2, 1e-8);
            milliseconds.addAndGet(100);
            progress.advance(Double.NaN, "x".repeat(100));
            milliseconds.addAndGet(100);
            progress.converge(9, 0, 1e-8);
        }

        assertThat(terminal.toString().split("\033\\[K\r", -1))
                .containsExactly(
                        "Solving...",
                        "Solving: multigrid, pattern...",
                        "Solving [#####---------------]  25% iteration 2, residual 9.0e-03",
                        "Solving [--------------------]   0% " + "x".repeat(43),
                        "Solving [####################] 100% iteration 9, residual 0.0e+00",
                        "",
                        "");
    }
}
