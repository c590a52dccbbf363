package dev.jceed.fem;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Files with enough records to be read in batches, by several threads. */
class GmshBatchesTest {
    private static final Mesh MESH = Grid.TETRAHEDRA.mesh(9).mapped(Grid::warp).mapped(Grid::shear);
    private static final int[] CELLS = MESH.cells(CellShape.TETRAHEDRON);
    private static final int CELL_COUNT = CELLS.length / 4;

    /** The cells from this one on are in the second of two regions. */
    private static final int SPLIT = 1500;

    private static final int NONE = -1;

    enum Encoding {
        TEXT_22(true, 0, "\n"),
        BINARY_22(true, 8, ""),
        BINARY_22_IN_LONG_RUNS(true, 8, ""),
        TEXT_41(false, 0, "\n"),
        TEXT_41_FROM_WINDOWS(false, 0, " \r\n"),
        BINARY_41(false, 8, ""),
        BINARY_41_BIG_ENDIAN(false, 8, ""),
        BINARY_41_OF_32_BITS(false, 4, "");

        final boolean old;
        final int sizeBytes;
        final String lineEnd;

        Encoding(boolean old, int sizeBytes, String lineEnd) {
            this.old = old;
            this.sizeBytes = sizeBytes;
            this.lineEnd = lineEnd;
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyNumberArrivesWithItsBits(Encoding encoding) {
        MeshFile file = new MeshFile(encoding, NONE);

        Mesh mesh = Sectors.parse(file.out.toByteArray());

        assertThat(mesh.coordinates()).isEqualTo(file.coordinates);
        assertThat(mesh.cells(CellShape.TETRAHEDRON)).isEqualTo(CELLS);
        assertThat(mesh.region("1").size()).isEqualTo(SPLIT);
        assertThat(mesh.region("2").size()).isEqualTo(CELL_COUNT - SPLIT);
        assertThat(mesh.region("2").members().cell(0)).isEqualTo(SPLIT);
        assertThat(mesh.boundary("boundary").size()).isEqualTo(6 * 2 * 9 * 9);
    }

    @ParameterizedTest
    @EnumSource
    void theFirstUnknownNodeIsNamedWithItsPlace(Encoding encoding) {
        MeshFile file = new MeshFile(encoding, 3210);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> Sectors.parse(file.out.toByteArray()))
                .withMessage("a.msh, " + file.fault
                        + ": element 3211 has node 999999, which no $Nodes section before it lists");
    }

    @ParameterizedTest
    @EnumSource
    void aFileCutWithinABatchIsCalledTruncated(Encoding encoding) {
        byte[] bytes = new MeshFile(encoding, NONE).out.toByteArray();

        new Random(3)
                .ints(4, 1000, bytes.length - 20)
                .forEach(length -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> Sectors.parse(Arrays.copyOf(bytes, length)))
                        .withMessageContaining("truncated"));
    }

    /** The mesh as a file. Its node numbers count up at first and then jump about. */
    private static final class MeshFile {
        final ByteArrayOutputStream out = new ByteArrayOutputStream();
        final double[] coordinates = MESH.coordinates();
        String fault = "";

        private final Encoding encoding;
        private final Random random = new Random(1);

        /** @param damaged the first of the cells that have an unknown node */
        MeshFile(Encoding encoding, int damaged) {
            this.encoding = encoding;
            text("$MeshFormat\n" + (encoding.old ? "2.2" : "4.1")
                    + (encoding.sizeBytes == 0 ? " 0 8\n" : " 1 " + encoding.sizeBytes + "\n"));
            if (encoding.sizeBytes > 0) {
                integers(1);
            }
            text("\n$EndMeshFormat\n");
            if (!encoding.old) {
                entities();
            }
            nodes();
            text("$Elements\n" + (encoding.old ? CELL_COUNT + "\n" : ""));
            if (!encoding.old) {
                sizes(2, CELL_COUNT, 1, CELL_COUNT).end();
            }
            for (int cell = 0; cell < CELL_COUNT; cell++) {
                element(cell, damaged != NONE && cell >= damaged);
            }
            text("\n$EndElements\n");
        }

        private static int tag(int node) {
            return node < 400 ? node + 5 : 1000 + node * 37 % 1009;
        }

        private void entities() {
            text("$Entities\n");
            sizes(0, 0, 0, 2).end();
            for (int volume = 1; volume <= 2; volume++) {
                integers(volume);
                for (int i = 0; i < 6; i++) {
                    real(0);
                }
                sizes(1).integers(volume).sizes(0).end();
            }
            text("\n$EndEntities\n");
        }

        private void nodes() {
            int count = coordinates.length / 3;
            text("$Nodes\n" + (encoding.old ? count + "\n" : ""));
            if (!encoding.old) {
                sizes(1, count, 5, 2008).end().integers(3, 1, 0).sizes(count).end();
                for (int node = 0; node < count; node++) {
                    sizes(tag(node)).end();
                }
            }
            for (int node = 0; node < count; node++) {
                if (encoding.old) {
                    integers(tag(node));
                }
                for (int i = 3 * node; i < 3 * node + 3; i++) {
                    coordinates[i] = real(coordinates[i]);
                }
                end();
            }
            text("\n$EndNodes\n");
        }

        private void element(int cell, boolean damaged) {
            int region = cell < SPLIT ? 1 : 2;
            int startedRun = cell == 0 ? SPLIT : cell == SPLIT ? CELL_COUNT - SPLIT : 0;
            if (startedRun > 0 && !encoding.old) {
                integers(3, region, 4).sizes(startedRun).end();
            } else if (cell == 0 && encoding == Encoding.BINARY_22_IN_LONG_RUNS) {
                integers(4, CELL_COUNT, 2);
            }
            switch (encoding) {
                case TEXT_22 -> integers(cell + 1, 4, 2, region, 9);
                case BINARY_22 -> integers(4, 1, 2, cell + 1, region, 9);
                case BINARY_22_IN_LONG_RUNS -> integers(cell + 1, region, 9);
                default -> sizes(cell + 1);
            }
            for (int i = 0; i < 4; i++) {
                if (damaged && i == 2 && fault.isEmpty()) {
                    fault = encoding.sizeBytes > 0
                            ? "byte " + out.size()
                            : "line " + out.toString(ISO_8859_1).lines().count();
                }
                whole(damaged && i == 2 ? 999_999 : tag(CELLS[4 * cell + i]), encoding.old ? 4 : encoding.sizeBytes);
            }
            end();
        }

        private MeshFile integers(int... values) {
            Arrays.stream(values).forEach(value -> whole(value, Integer.BYTES));
            return this;
        }

        private MeshFile sizes(int... values) {
            Arrays.stream(values).forEach(value -> whole(value, encoding.sizeBytes));
            return this;
        }

        private void whole(long value, int bytes) {
            if (encoding.sizeBytes == 0) {
                text(value + " ");
                return;
            }
            for (int i = 0; i < bytes; i++) {
                int place = encoding == Encoding.BINARY_41_BIG_ENDIAN ? bytes - 1 - i : i;
                out.write((int) (value >> (Byte.SIZE * place)));
            }
        }

        /** Writes a number, as text in one of many styles, and returns what the JDK reads that as. */
        private double real(double value) {
            if (encoding.sizeBytes > 0) {
                whole(Double.doubleToLongBits(value), Long.BYTES);
                return value;
            }
            String style = "%." + (4 + random.nextInt(22)) + (random.nextInt(4) == 0 ? "e" : "f");
            String word = String.format(Locale.ROOT, style, value);
            text(word + "\t");
            return Double.parseDouble(word);
        }

        private MeshFile end() {
            text(encoding.lineEnd);
            return this;
        }

        private void text(String text) {
            out.writeBytes(text.getBytes(ISO_8859_1));
        }
    }
}
