package dev.jceed.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.jceed.internal.bakeoff.Result;
import dev.jceed.testing.Card;
import dev.jceed.testing.Mpirun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands under mpirun give what they give alone. */
@Tag("slow")
class RanksCommandTest {
    private static final String ELBOW =
            Path.of("..", "examples", "meshes", "elbow.msh").toString();
    private static final String BEAM =
            Path.of("..", "examples", "meshes", "beam.msh").toString();
    private static final List<String> POISSON =
            List.of("poisson", ELBOW, "--fix", "inlet=x", "--fix", "outlet=100", "--source", "3*y", "--json");
    private static final List<String> SOLID =
            List.of("solid", BEAM, "--young", "1000", "--fix", "left", "--traction", "right=0,0.02,-0.1", "--json");
    private static final List<String> HEAT = List.of("min", "max", "integral", "unknowns", "cells");
    private static final List<String> STRAIN =
            List.of("strain_energy", "max_displacement", "max_von_mises", "unknowns");

    @TempDir
    Path folder;

    private static String[] with(List<String> command, Object... more) {
        return Stream.concat(command.stream(), Stream.of(more).map(Object::toString))
                .toArray(String[]::new);
    }

    private static void assertSame(Outcome found, Outcome alone, List<String> keys, String iterations) {
        double size = keys.stream()
                .limit(2)
                .mapToDouble(alone::number)
                .map(Math::abs)
                .max()
                .orElseThrow();
        for (String key : keys) {
            assertThat(found.number(key))
                    .as(key)
                    .isCloseTo(alone.number(key), within(1e-6 * Math.max(size, Math.abs(alone.number(key)))));
        }
        assertThat(found.number(iterations)).isLessThanOrEqualTo(alone.number(iterations) + 2);
        assertThat(found.out()).containsOnlyOnce("\"backend\"");
    }

    @ParameterizedTest
    @CsvSource({"MPICH, 2", "OPEN_MPI, 3"})
    void poissonGivesTheAnswerAndOneFileForAll(Mpirun mpirun, int ranks) {
        Outcome found = Outcome.onRanks(
                mpirun, ranks, with(POISSON, "--output", folder.resolve("u.vtu"), "--plot", folder.resolve("u.png")));

        assertSame(found, Outcome.of(with(POISSON)), HEAT, "iterations");
        assertThat(found.number("ranks")).isEqualTo(ranks);
        assertThat(folder.resolve("u.pvtu")).content().contains("u_rank" + (ranks - 1) + ".vtu");
        assertThat(folder.resolve("u.png")).isNotEmptyFile();
    }

    @Test
    void aSolidRestartsOnAnotherNumberOfRanksUnderTheOtherMpi() {
        List<String> swing = List.of(with(
                SOLID,
                "--degree",
                1,
                "--analysis",
                "dynamic",
                "--density",
                "1",
                "--output",
                folder.resolve("run.pvd"),
                "--monitor",
                folder.resolve("run.csv")));
        Path half = folder.resolve("half.ckpt");
        Outcome unbroken = Outcome.of(with(swing, "--time", 4, "--steps", 4));

        Outcome first = Outcome.onRanks(
                Mpirun.MPICH,
                3,
                with(swing, "--time", 2, "--steps", 2, "--checkpoint", half, "--restart", half, "--overwrite"));
        Outcome second = Outcome.onRanks(Mpirun.OPEN_MPI, 2, with(swing, "--time", 4, "--steps", 4, "--restart", half));

        assertThat(first.number("steps")).isEqualTo(2);
        assertSame(second, unbroken, STRAIN, "iterations");
        assertThat(folder.resolve("run.pvd")).content().contains("run_0000.pvtu", "run_0004.pvtu");
        assertThat(folder.resolve("run.csv")).content().hasLineCount(6);
    }

    @Test
    void meshDescribesTheWholeMesh() {
        String[] command = {"mesh", ELBOW, "--refine", "1"};

        assertThat(Outcome.onRanks(Mpirun.MPICH, 3, command).out())
                .isEqualTo(Outcome.of(command).out());
    }

    /** At higher degrees the iterations magnify rounding, so that even two layouts on one rank differ by 1e-8. */
    @Test
    void bpIteratesAsOnOneRankThoughARankHasNoElement() {
        String[] command = {
            "bp",
            "--backend",
            "/cpu/self/ref",
            "--task",
            "cg",
            "--problem",
            "2",
            "--degree",
            "1",
            "--size",
            "1x2x1",
            "--csv"
        };
        Result alone = Result.fromCsv(Outcome.of(command).lines().getLast());

        Outcome found = Outcome.onRanks(Mpirun.OPEN_MPI, 3, command);

        assertThat(found.status()).as(found.err()).isZero();
        assertThat(found.lines()).hasSize(2);
        assertThat(Result.fromCsv(found.lines().getLast()).checks().distanceFrom(alone.checks(), alone.posed()))
                .isLessThan(1e-9);
    }

    @Test
    void aSimulatedDeviceWithNoCellTakesPartInMultigrid() throws IOException {
        Path mesh = Files.writeString(folder.resolve("two.msh"), """
        $MeshFormat
        2.2 0 8
        $EndMeshFormat
        $Nodes
        4
        1 0 0 0
        2 2 0 0
        3 2.5 1 0
        4 0 1.5 0
        $EndNodes
        $Elements
        2
        1 2 0 1 2 3
        2 2 0 1 3 4
        $EndElements
        """);
        String[] command = {
            "poisson", mesh.toString(), "--degree", "3", "--fix", "boundary=x*y", "--source", "1+x", "--json"
        };

        assertSame(
                Outcome.onSimulatedNode(Mpirun.MPICH, 3, Card.MI250X, command),
                Outcome.of(command),
                HEAT,
                "iterations");
    }

    @Test
    void anUnknownGroupIsExplainedOnce() {
        Outcome outcome = Outcome.onRanks(Mpirun.MPICH, 3, "poisson", ELBOW, "--fix", "inlte=0");

        assertThat(outcome.err()).containsOnlyOnce("inlte");
        assertThat(outcome.status()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"MPICH, MI300A", "OPEN_MPI, MI250X"})
    void fourSimulatedDevicesGiveTheSameAnswers(Mpirun mpirun, Card card) {
        boolean heat = card == Card.MI300A;
        String[] command = with(heat ? POISSON : SOLID);

        Outcome found = Outcome.onSimulatedNode(mpirun, 4, card, command);

        assertSame(found, Outcome.of(command), heat ? HEAT : STRAIN, heat ? "iterations" : "linear_iterations");
        assertThat(found.out()).contains("/gpu/hip");
    }
}
