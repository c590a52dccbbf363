package dev.jceed.internal.cpu.gen;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TrialTest {
    private static final long PLAIN = 10_000;

    private final Trial trial = new Trial(1);

    /** Runs batches on a simulated clock, none of which may end the trial, and returns the generated code's share. */
    private double share(double seconds, long generatedNanos) {
        long generated = 0;
        long all = 0;
        boolean won = false;
        while (all < seconds * 1e9) {
            boolean turn = trial.isTurnOfGenerated();
            won |= trial.record(turn, turn ? generatedNanos : PLAIN);
            all += turn ? generatedNanos : PLAIN;
            generated += turn ? generatedNanos : 0;
        }
        assertThat(won).isFalse();
        return (double) generated / all;
    }

    @Test
    void slowGeneratedCodeGetsHalfOfTheTimeAndLaterLittle() {
        assertThat(share(4, 30 * PLAIN)).isBetween(0.49, 0.51);
        share(2, 30 * PLAIN);
        assertThat(share(5, 30 * PLAIN)).isBetween(0.05, 0.07);
    }

    @Test
    void generatedCodeWinsOnceItIsTheFasterButNotByAPauseInAPlainBatch() {
        share(0.1, 30 * PLAIN);
        assertThat(trial.record(false, 1000 * PLAIN)).isFalse();
        assertThat(trial.record(true, 2 * PLAIN)).isFalse();
        assertThat(trial.record(true, PLAIN / 2)).isTrue();
    }
}
