package dev.jceed.fem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Random;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Reads the pictures as a person would, by finding a pixel's colour on the bar. The JDK decodes them. */
class PlotTest {
    private static final int PAPER = 0xFFFFFF;

    /** The pixels of a unit length, when something of that height fills the picture. */
    private static final double UNIT = 780 / 1.06;

    @TempDir
    Path folder;

    private record Seen(BufferedImage image) {
        /** At so many units to the right of the drawing's middle, and above it. */
        int colour(double right, double up) {
            return image.getRGB((int) (540 + UNIT * right), (int) (450 - UNIT * up)) & PAPER;
        }

        /** How far up the bar that colour is. */
        double fraction(double right, double up) {
            int colour = colour(right, up);
            int row = IntStream.range(61, 840)
                    .boxed()
                    .min(Comparator.comparingInt(y -> distance(image.getRGB(1013, y), colour)))
                    .orElseThrow();
            assertThat(distance(image.getRGB(1013, row), colour)).isLessThan(6);
            return (840 - row) / 780.0;
        }

        private static int distance(int a, int b) {
            return IntStream.of(0, 8, 16)
                    .map(shift -> Math.abs(((a >> shift) & 0xFF) - ((b >> shift) & 0xFF)))
                    .sum();
        }
    }

    private Seen see(SurfacePlot plot) throws IOException {
        Path file = folder.resolve("plot.png");
        plot.write(file);
        return new Seen(ImageIO.read(file.toFile()));
    }

    @ParameterizedTest
    @EnumSource(names = {"TRIANGLE", "QUADRILATERAL"})
    void aPixelHasTheColourOfTheValueThere(CellShape shape) throws IOException {
        Field u = Space.scalar(Mesh.box(shape, 1, 1), 3).interpolate((x, y, _) -> 5 + 3 * x * x * x + y);
        Seen seen = see(SurfacePlot.of("u", u));

        Random random = new Random(3);
        for (int i = 0; i < 50; i++) {
            double x = random.nextDouble(0.01, 0.99);
            double y = random.nextDouble(0.01, 0.99);
            boolean onAnOutline = Math.abs(x - y) < 0.01 || Math.abs(x + y - 1) < 0.01;
            if (!onAnOutline) {
                assertThat(seen.fraction(x - 0.5, y - 0.5)).isCloseTo((3 * x * x * x + y) / 4, within(0.01));
            }
        }
        assertThat(seen.colour(0.53, 0.13)).isEqualTo(PAPER);
    }

    @ParameterizedTest
    @EnumSource(names = {"TETRAHEDRON", "HEXAHEDRON"})
    void theNearSideHidesTheFarOne(CellShape shape) throws IOException {
        Field u = Space.scalar(Mesh.box(shape, 2, 2, 2), 2).interpolate((x, y, z) -> x + 5 * y + 2 * z * z);
        SurfacePlot plot = SurfacePlot.of("u", u);

        assertThat(see(plot.seenFrom(0, -1, 0)).fraction(0.3, 0.1)).isCloseTo((0.8 + 0.72) / 8, within(0.01));
        assertThat(see(plot.seenFrom(0, 7, 0)).fraction(0.3, 0.1)).isCloseTo((0.2 + 5 + 0.72) / 8, within(0.01));
    }

    @Test
    void aFieldThatVariesOnlyInsideIsCutOpen() throws IOException {
        Field bubble = Space.scalar(Mesh.box(CellShape.HEXAHEDRON, 2, 2, 2), 2)
                .interpolate((x, y, z) -> 7 + x * (1 - x) * y * (1 - y) * z * (1 - z));

        assertThat(see(SurfacePlot.of("u", bubble).seenFrom(1, 0, 0)).fraction(0.3, -0.1))
                .isCloseTo(16 * 0.8 * 0.2 * 0.4 * 0.6, within(0.01));
    }

    @Test
    void aVectorShowsItsLengthOnTheDisplacedMesh() throws IOException {
        Field shear = Space.vector(Mesh.box(CellShape.QUADRILATERAL, 1, 1), 1)
                .interpolate((x, _, _) -> -3 * x, (_, _, _) -> 0);
        SurfacePlot plot = SurfacePlot.of("u", shear);
        Seen seen = see(plot.displacedBy(shear, 0.2));

        assertThat(seen.fraction(0.1, 0.3)).isCloseTo(0.75, within(0.01));
        assertThat(seen.colour(0.23, 0.33)).isEqualTo(PAPER);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> plot.displacedBy(shear.component(0), 1))
                .withMessageContaining("needs 2 components");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> plot.seenFrom(0, 0, 0))
                .withMessageContaining("not 0");
    }

    @Test
    void aConstantLiesInTheMiddleOfTheBarAndNaNStandsOut() throws IOException {
        Space space = Space.scalar(Mesh.box(CellShape.QUADRILATERAL, 1, 1), 1);

        assertThat(see(SurfacePlot.of("u", space.interpolate((_, _, _) -> -2))).fraction(0.2, 0.1))
                .isCloseTo(0.5, within(0.01));
        assertThat(see(SurfacePlot.of("u", space.field(new double[] {1, 2, Double.NaN, 3})))
                        .colour(0.2, 0.1))
                .isEqualTo(0xFF00FF);
    }

    @Test
    void aCurvePassesThroughItsPointsAndBreaksAtNaN() throws IOException {
        Path file = folder.resolve("curves.png");
        LinePlot.over("time", new double[] {0, 1, 2, 3, 4})
                .with("energy", "strain", new double[] {0, 20, 5, Double.NaN, 5})
                .with("force", "x", new double[] {1, 1, 1, 1, 1})
                .write(file);
        BufferedImage image = ImageIO.read(file.toFile());

        // The first panel is 720 by 260 pixels from (150, 44), and spans -1 to 21.
        int blue = image.getRGB(150 + 180, 44 + 260 / 22);
        assertThat(blue & PAPER).isEqualTo(0x0072B2);
        assertThat(image.getRGB(150 + 90, 44 + 130)).isEqualTo(blue);
        assertThat(image.getRGB(150 + 720, 44 + 260 * 16 / 22)).isEqualTo(blue);
        assertThat(image.getRGB(150 + 600, 44 + 260 * 16 / 22)).isNotEqualTo(blue);
        assertThat(image.getRGB(150 + 600, 384 + 130)).isEqualTo(blue);
    }

    @Test
    void theNumbersOfALinePlotGoToCsvWithNamesAsText() throws IOException {
        Path file = folder.resolve("curves.csv");
        LinePlot plot = LinePlot.over("time", new double[] {0, 0.1 + 0.2});
        plot.with("force", "on \"a, b\"", new double[] {-1e-9, 2}).writeCsv(file);

        assertThat(file).hasContent("time,\"on \"\"a, b\"\"\"\n0.0,-1.0E-9\n0.30000000000000004,2.0\n");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> plot.with("force", "x", new double[3]))
                .withMessage("\"x\" has 3 values, but \"time\" has 2");
    }
}
