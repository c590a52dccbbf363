package dev.jceed.fem;

import static dev.jceed.fem.Sectors.INNER;
import static dev.jceed.fem.Sectors.assertSame;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class GmshFormatsTest {
    @ParameterizedTest
    @MethodSource("dev.jceed.fem.Sectors#types")
    void everyTypeOfCellGivesTheSectorsVolumeAndGroups(String name) {
        Mesh mesh = Sectors.mesh(name);
        double height = mesh.dimension() == 3 ? 0.5 : 1;
        // An arc is four chords, or four parabolas that each add 2/3 of chord times rise.
        double chord = 2 * Math.sin(Math.PI / 16);
        double rise = 1 - Math.cos(Math.PI / 16);
        double area = 12 * (Math.sin(Math.PI / 8) / 2 + (mesh.order() - 1) * chord * rise * 2 / 3);

        assertThat(mesh.order()).isEqualTo(name.matches("(tri3|quad4|tet4|hex8).*") ? 1 : 2);
        assertThat(mesh.volume()).isCloseTo(area * height, within(1e-9));
        assertThat(mesh.region("ring").size()).isEqualTo(mesh.cellCount());
        assertThat(mesh.region("1").measure()).isCloseTo(area * height / 2, within(1e-9));
        assertThat(mesh.boundary("1").name()).isEqualTo(INNER);
        assertThat(mesh.boundary(INNER).measure())
                .isCloseTo(height * (mesh.order() == 1 ? 4 * chord : Math.PI / 2), within(5e-5));
        assertThat(mesh.boundary("seam").measure()).isCloseTo(height, within(1e-12));
        assertThat(mesh.boundary("7").measure()).isCloseTo(height, within(1e-12));
        assertThat(mesh.group("corner").size()).isOne();
        assertThat(mesh.isPeriodic()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"22", "22b", "41", "41b"})
    void allFormatsGiveOneMeshWithParametricNodesAndPartitionsToo(String format) {
        assertSame(Sectors.mesh("mixed2-" + format), Sectors.mesh("mixed2-41"));
        assertSame(Sectors.mesh("parametric-" + format), Sectors.mesh("mixed2-41"));
        assertSame(Sectors.mesh("hex27-" + format), Sectors.mesh("hex27-41"));
        assertThat(sizes(Sectors.mesh("partitioned-" + format))).isEqualTo(sizes(Sectors.mesh("hex8-41b")));
    }

    private static Map<String, Long> sizes(Mesh mesh) {
        return mesh.groups().stream().collect(Collectors.toMap(Group::toString, Group::size));
    }

    @ParameterizedTest
    @CsvSource({"quad8-22b, quad9-22", "hex20-41, hex27-41"})
    void cellsOfEightAndTwentyNodesGainTheNodesThatGmshGivesFullOnes(String lacking, String full) {
        Mesh found = Sectors.mesh(lacking);
        Mesh expected = Sectors.mesh(full);

        assertThat(found.nodeCount()).isEqualTo(expected.nodeCount());
        assertThat(placesByCell(found)).containsExactly(placesByCell(expected), within(1e-8));
    }

    private static double[] placesByCell(Mesh mesh) {
        int dimension = mesh.dimension();
        return Arrays.stream(mesh.cells(mesh.shapes().getFirst()))
                .boxed()
                .flatMapToDouble(node -> Arrays.stream(mesh.coordinates(), node * dimension, (node + 1) * dimension))
                .toArray();
    }

    @ParameterizedTest
    @ValueSource(strings = {"mixed2-22", "mixed2-41"})
    void textAsPeopleSaveItGivesTheSameMesh(String name) {
        String text = Sectors.text(name);
        Map<String, UnaryOperator<String>> edits = Map.of(
                "CRLF", t -> t.replace("\n", "\r\n"),
                "CR", t -> t.replace("\n", "\r"),
                "byte order mark", t -> "\uFEFF" + t,
                "blank lines and spaces", t -> "\n " + t.replace("\n", " \t\n\n  "),
                "tabs", t -> t.replaceAll("(?<=\\d) ", "\t"),
                "no last line end", String::strip,
                "decimal commas", t -> t.replace('.', ','),
                "exponents", t -> t.replaceAll("(\\.\\d{9,})(?=\\s)", "$1D+00"),
                "unknown sections",
                        t -> "$Comments\n$Nodes 5\n$EndComments\n"
                                + t.replace("$Elements", "$Odd one\n$Elements\n$EndOdd\na note\n$Elements")
                                + "$NodeData\n1\n\"u\"\n$EndNodeData\n$Periodic\n0\n$EndPeriodic\n",
                "names last", t -> t.replaceAll("(?s)(\\$PhysicalNames.*\\$EndPhysicalNames\n)(.*)", "$2$1"));
        Mesh clean = Sectors.parse(text);

        edits.forEach((edit, change) -> {
            assertThat(change.apply(text)).as(edit).isNotEqualTo(text);
            Mesh edited = Sectors.parse(change.apply(text));
            assertSame(edited, clean);
            assertThat(edited.isPeriodic()).isFalse();
        });
    }

    @Test
    void aNameThatIsNotUtf8StillLoadsAndItsNumberReachesIt() {
        Mesh mesh = Sectors.parse(Sectors.text("tri3-22").getBytes(ISO_8859_1));

        assertThat(mesh.boundary("1").name()).isEqualTo("c\uFFFDt\uFFFD int\uFFFDrieur");
        assertThat(mesh.boundary("1").size()).isEqualTo(4);
    }

    @Test
    void namesOfFormatTwoPointZeroHaveNoDimensionAndSoNameEachGroupWithTheirTag() {
        Mesh mesh = Sectors.mesh("oldnames-20");
        Mesh sector = Sectors.parse(Sectors.text("tri3-22")
                .replace("2.2 0 8", "2 0 8")
                .replaceAll("(?s)\\$PhysicalNames.*\\$EndP", "\\$PhysicalNames\n2\n1 \"2 of a kind\"\n7 cut\n\\$EndP"));

        assertThat(mesh.region("plate").measure()).isCloseTo(1, within(1e-15));
        assertThat(sector.region("2 of a kind").size()).isEqualTo(4);
        assertThat(sector.boundary("2 of a kind").size()).isEqualTo(4);
        assertThat(sector.boundary("cut").number()).hasValue(7);
    }

    @Test
    void nodeNumbersMayHaveHugeGapsAndDescend() {
        String text = Sectors.text("quad9-22");
        UnaryOperator<String> renumber = numbers -> Pattern.compile("\\d+")
                .matcher(numbers)
                .replaceAll(number -> Long.toString((100 - Long.parseLong(number.group())) << 50));
        int split = text.indexOf("$Elements");
        String nodes = Pattern.compile("(?m)^\\d+(?=( [-0-9.e]+){3}$)")
                .matcher(text.substring(0, split))
                .replaceAll(number -> renumber.apply(number.group()));
        String elements = Pattern.compile("(?m)^((?:\\d+ ){5})(.*)$")
                .matcher(text.substring(split))
                .replaceAll(line -> line.group(1) + renumber.apply(line.group(2)));

        assertSame(Sectors.parse(nodes + elements), Sectors.parse(text));
    }

    @Test
    void aFileWithNoGroupsStillHasItsBoundaryAndDomain() {
        Mesh mesh = Sectors.parse(Sectors.text("quad4-41").replaceAll("(?s)\\$PhysicalNames.*\\$EndEntities", ""));

        assertThat(mesh.groups()).isEmpty();
        assertThat(mesh.boundary("boundary").size()).isEqualTo(10);
        assertThat(mesh.region("domain").size()).isEqualTo(4);
        assertThat(sizes(Sectors.mesh("all-41"))).isEqualTo(sizes(Sectors.mesh("tri3-22")));
    }

    @Test
    void periodicityIsNotedAndSurvivesRefinement() {
        assertThat(Sectors.mesh("periodic-41").isPeriodic()).isTrue();
        assertThat(Sectors.mesh("periodic-41b").refined().isPeriodic()).isTrue();
        assertThat(Sectors.parse(Sectors.text("tri3-22") + "$Periodic\n1\n1 1 3\n2\n1 3\n4 6\n$EndPeriodic\n")
                        .isPeriodic())
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({"true, 8", "true, 4", "false, 4"})
    void binaryFilesMayBeBigEndianAndHaveShortSizes(boolean big, int sizeBytes) {
        ByteBuffer file = ByteBuffer.allocate(1000).order(big ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        LongConsumer size = sizeBytes == 4 ? value -> file.putInt((int) value) : file::putLong;
        file.put(("$MeshFormat\n4.1 1 " + sizeBytes + "\n").getBytes(UTF_8)).putInt(1);
        file.put("\n$EndMeshFormat\n$Nodes\n".getBytes(UTF_8));
        Arrays.stream(new long[] {1, 3, 10, 300}).forEach(size);
        file.putInt(2).putInt(1).putInt(0);
        Arrays.stream(new long[] {3, 10, 300, 13}).forEach(size);
        Arrays.stream(new double[] {0.5, 1, 7, 3.5, 1, 7, 2, 3.25, 7}).forEach(file::putDouble);
        file.put("\n$EndNodes\n$Elements\n".getBytes(UTF_8));
        Arrays.stream(new long[] {1, 1, 5, 5}).forEach(size);
        file.putInt(2).putInt(1).putInt(2);
        Arrays.stream(new long[] {1, 5, 10, 300, 13}).forEach(size);
        file.put("\n$EndElements\n".getBytes(UTF_8));

        Mesh mesh = Sectors.parse(Arrays.copyOf(file.array(), file.position()));

        assertThat(mesh.coordinates()).containsExactly(0.5, 1, 3.5, 1, 2, 3.25);
        assertThat(mesh.volume()).isCloseTo(3.375, within(1e-14));
    }
}
