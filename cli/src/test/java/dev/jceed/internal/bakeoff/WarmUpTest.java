package dev.jceed.internal.bakeoff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.internal.bakeoff.WarmUp.Window;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The windows are made up, so nothing here depends on a clock. */
class WarmUpTest {
    private static double seconds(IntFunction<Window> windows) {
        return WarmUp.until(IntStream.range(0, 1000).mapToObj(windows).iterator()::next);
    }

    @Test
    void itEndsSoonAfterTheTimeStopsFalling() {
        assertThat(seconds(_ -> new Window(0.125, 10, 0, 0))).isEqualTo(0.5);
        assertThat(seconds(n -> new Window(0.125, 1 << Math.min(n, 4), 0, 0))).isEqualTo(1);
    }

    @Test
    void aSteadyTimeIsNotTrustedWhileTheCallAllocatesOrTheCompilerWorks() {
        assertThat(seconds(n -> new Window(0.125, 10, n < 9 ? 1 << 20 : 0, 0))).isEqualTo(1.5);
        assertThat(seconds(n -> new Window(0.125, 10, 0, n < 9 ? 80 : 0))).isEqualTo(1.5);
    }

    @Test
    void itStartsNoWindowThatWouldEndAfterFiveSeconds() {
        assertThat(seconds(_ -> new Window(0.125, 10, 1 << 20, 0))).isEqualTo(5);
        assertThat(seconds(_ -> new Window(1.5, 1, 1 << 20, 0))).isEqualTo(4.5);
    }
}
