package dev.jceed.internal.cpu.gen;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TeamTest {
    private static void assertRunsEachTaskOnce(Team team, int tasks, int members) {
        AtomicIntegerArray runs = new AtomicIntegerArray(tasks);
        team.run(tasks, (task, member) -> {
            assertThat(member).isLessThan(members);
            runs.incrementAndGet(task);
        });
        assertThat(IntStream.range(0, tasks).map(runs::get)).containsOnly(1);
    }

    @Test
    void aTeamGoesOnWithTheThreadsThatTheSystemGivesAndAsksForNoMore() {
        for (int given : new int[] {0, 2}) {
            AtomicInteger asked = new AtomicInteger();
            Team team = new Team(6, 1, work -> new Thread(work) {
                @Override
                public void start() {
                    if (asked.incrementAndGet() > given) {
                        throw new OutOfMemoryError("unable to create native thread");
                    }
                    super.start();
                }
            });
            try {
                assertRunsEachTaskOnce(team, 50, given + 1);
                assertRunsEachTaskOnce(team, 50, given + 1);
            } finally {
                team.close();
            }
            assertThat(asked).hasValue(given + 1);
        }
    }
}
