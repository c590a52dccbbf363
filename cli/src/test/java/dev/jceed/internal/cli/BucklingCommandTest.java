package dev.jceed.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code jceed solid} says of buckling, and of a linear model that is out of its range. */
class BucklingCommandTest {
    /** Euler's load of the beam, which is 10 long and has a unit square for its section. */
    private static final double EULER = Math.PI * Math.PI * 1000 / 12 / 400;

    @TempDir
    Path folder;

    /** @param options in which '@' stands for the folder */
    private Outcome solve(String options) {
        String command = "solid ../examples/meshes/beam.msh --backend /cpu/self --young 1000 --fix left " + options;
        return Outcome.of(Stream.of(command.split(" ", -1))
                .map(option -> option.replace("@", folder + "/"))
                .toArray(String[]::new));
    }

    private static double numberAfter(String words, String text) {
        assertThat(text).contains(words);
        return Double.parseDouble(Pattern.compile(Pattern.quote(words) + "(\\d+\\.\\d+)")
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
    }

    @Test
    void theBucklingAnalysisGivesEulersLoadAndItsShape() {
        Outcome outcome =
                solve("--analysis buckling --modes 1 --traction right=-10,0,0 --json --output @a.vtu --plot @a.png");

        assertThat(numberAfter("\"load_factors\": [", outcome.out())).isCloseTo(EULER / 10, withinPercentage(1));
        assertThat(folder.resolve("a.vtu")).isNotEmptyFile();
        assertThat(folder.resolve("a.png")).isNotEmptyFile();
    }

    @Test
    void tensionHasNoLoadFactor() {
        Outcome outcome = solve("--degree 1 --analysis buckling --traction right=10,0,0 --json");

        assertThat(outcome.status()).isZero();
        assertThat(outcome.out()).contains("\"load_factors\": []");
        assertThat(outcome.err()).contains("no positive load factor");
    }

    @Test
    @Tag("slow")
    void aStaticRunPastEulersLoadFailsAndWritesOnlyItsStableStep() {
        Outcome outcome = solve("--model neo-hookean --traction right=-10,0,0 --steps 5 --output @run.pvd");

        assertThat(outcome.status()).isOne();
        assertThat(outcome.out()).isEmpty();
        assertThat(numberAfter("critical load factor is ", outcome.err())).isCloseTo(EULER / 10, withinPercentage(1));
        assertThat(folder.resolve("run_0001.vtu")).exists();
        assertThat(folder.resolve("run_0002.vtu")).doesNotExist();
    }

    @Test
    void theJsonHasALinearModelsRotationOnlyIfItIsLarge() {
        Outcome far = solve("--traction right=0,0,-1 --json");

        assertThat(far.number("rotation")).isCloseTo(100 / (2 * 1000 / 12.0), withinPercentage(1));
        assertThat(far.out()).contains("beyond_small_strain", "--model neo-hookean");
        assertThat(solve("--degree 1 --traction right=0,0,-0.1 --json").out()).doesNotContain("beyond_small_strain");
    }
}
