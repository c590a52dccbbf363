package dev.jceed.internal.timing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.tuple;

import dev.jceed.internal.timing.Timeline.Total;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TimelineTest {
    @Test
    void phasesNestAndAddUpByNameAndAFailureEndsOne() {
        List<String> heard = new ArrayList<>();
        try (Timeline timeline = Timeline.record(heard::add)) {
            assertThat(Timeline.timed("a", () -> Timeline.timed("b", () -> Timeline.timed("b", () -> 7))))
                    .isEqualTo(7);
            assertThatIllegalStateException().isThrownBy(() -> {
                try (var _ = Timeline.phase("c")) {
                    throw new IllegalStateException();
                }
            });
            Timeline.phase("a").close();

            assertThat(timeline.totals())
                    .extracting(Total::name, Total::calls)
                    .containsExactly(tuple("a", 2), tuple("c", 1));
            Total outer = timeline.totals().getFirst();
            assertThat(outer.parts()).extracting(Total::name, Total::calls).containsExactly(tuple("b", 1));
            assertThat(outer.parts().getFirst().seconds()).isBetween(0.0, outer.seconds());
        }
        assertThat(heard).containsExactly("a", "a, b", "a", "", "c", "", "a", "");
    }

    @Test
    void otherThreadsAndLaterPhasesAreNotRecorded() {
        Timeline timeline = Timeline.record(_ -> {});
        try (timeline) {
            CompletableFuture.runAsync(() -> Timeline.phase("elsewhere").close(), task -> new Thread(task).start())
                    .join();
        }
        Timeline.phase("later").close();

        assertThat(timeline.totals()).isEmpty();
    }
}
