package dev.jceed.internal.comparison;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.jceed.internal.bakeoff.Case;
import dev.jceed.internal.bakeoff.Geometry;
import dev.jceed.internal.bakeoff.Problem;
import dev.jceed.internal.bakeoff.Result;
import dev.jceed.internal.bakeoff.Task;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A shell script stands in for the C program, and logs each phase in which that would use the card. */
class LibceedDriverTest {
    private static final List<Series> GROUP = Series.all(
            List.of(Problem.BP1, Problem.BP2), List.of(1, 2), "1x1x1", List.of(Geometry.STORED), Task.DIAGONAL);

    @TempDir
    Path folder;

    private LibceedDriver driver(String whileTimed) throws IOException {
        Path script = Files.writeString(folder.resolve("driver"), """
                #!/bin/sh
                log="$(dirname "$0")/log"
                echo HEADER
                for p in $(echo "$3" | sed 's/./& /g'); do
                  sleep "0.0$2"; echo set-up >>"$log"
                  echo waiting; read -r go
                  echo start >>"$log"; TIMED; echo stop >>"$log"
                  echo waiting; read -r go
                  echo release >>"$log"
                  echo "$1,$7,$5,$6,$2,$p,$4,$(((p + 1) * (p + 1) * (p + 1) * (2 * $2 - 1))),0.1,5,0,0,2,3"
                done
                """.replace("HEADER", Result.CSV_HEADER)
                .replace("TIMED", whileTimed));
        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
        return new LibceedDriver(script);
    }

    @Test
    void nothingElseHappensWhileAProcessIsTimed() throws Exception {
        List<Case> timed = new ArrayList<>();

        driver("sleep 0.03").time("/gpu/cuda/gen", GROUP, result -> timed.add(result.posed()));

        assertThat(timed)
                .containsExactlyInAnyOrderElementsOf(GROUP.stream()
                        .flatMap(series -> series.cases().stream())
                        .toList());
        assertThat(String.join(" ", Files.readAllLines(folder.resolve("log"))))
                .matches("(set-up ){3}(start stop ){3}((release|set-up) ){6}(start stop ){3}release release release");
    }

    @Test
    void aProcessThatDiesIsReportedAndTheOthersAreEnded() throws Exception {
        LibceedDriver driver = driver("[ \"$2\" = 1 ] || exit 9");

        assertThatIllegalStateException()
                .isThrownBy(() -> driver.time("/gpu/cuda/gen", GROUP, _ -> {}))
                .withMessageContaining("status 9 during BP2");
        assertThat(ProcessHandle.current().children())
                .noneMatch(child -> child.info().commandLine().orElse("").contains(folder.toString()));
    }
}
