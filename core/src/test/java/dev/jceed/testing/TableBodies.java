package dev.jceed.testing;

import static dev.jceed.testing.PhysicsCorpus.index;
import static dev.jceed.testing.PhysicsCorpus.named;

import dev.jceed.testing.ObjectBodies.Phase;
import dev.jceed.testing.ObjectBodies.Vec;
import dev.jceed.testing.PhysicsCorpus.Case;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Arrays, tables and parameters. */
final class TableBodies {
    private static final double[] SAMPLES = new Random(1).doubles(200).toArray();
    private static final double[][] JAGGED = {{1.5}, {2.5, -3.5, 4.5}, {}, {5.5, 6.5}};
    private static final double[] EDGES = {Double.NEGATIVE_INFINITY, -1, -0.0, 0.5, 2, Double.POSITIVE_INFINITY};
    private static final int[] SHUFFLE = {4, 2, 5, 0, 3, 1};

    private TableBodies() {}

    @SuppressWarnings("ArrayRecordComponent")
    record Layer(double modulus, int[] counts, boolean active) {}

    @SuppressWarnings("ArrayRecordComponent")
    record Material(
            double kappa,
            int terms,
            boolean damped,
            Phase phase,
            Vec drift,
            double[] curve,
            double[][] grid,
            Layer[] layers,
            Phase[] phases) {}

    static List<Case> cases() {
        Vec[] corners = new Vec[7];
        Arrays.setAll(corners, i -> new Vec(SAMPLES[i], SAMPLES[i + 7]));
        Layer[] layers = new Layer[6];
        Arrays.setAll(layers, i -> new Layer(SAMPLES[i], new int[] {i * i, 7 - i}, i % 3 == 1));
        Material material = new Material(
                1.75,
                5,
                true,
                Phase.STEAM,
                new Vec(0.25, -2),
                Arrays.copyOf(SAMPLES, 40),
                new double[][] {{1, 2, 3}, {-4, 5, 6.5}},
                layers,
                new Phase[] {Phase.WATER, Phase.ICE, Phase.STEAM, Phase.ICE});
        return List.of(
                named("constant tables", 5, (x, y) -> {
                    int i = Math.min(Math.max((int) (30 * x[0] + 100), 0), SAMPLES.length - 2);
                    y[0] = SAMPLES[i] + x[1] * (SAMPLES[i + 1] - SAMPLES[i]);
                    double[] row = JAGGED[index(x[1], 4)];
                    y[1] = row.length == 0 ? -1 : row[index(x[2], row.length)] + row[0];
                    y[2] = x[SHUFFLE[index(x[3], 6)]];
                    y[3] = corners[index(x[4], 7)].b();
                    y[4] = Math.atan(EDGES[index(x[5], 6)]);
                }),
                named("a binary search", 1, (x, y) -> {
                    int low = 0;
                    int high = EDGES.length - 1;
                    while (high - low > 1) {
                        int middle = (low + high) >>> 1;
                        if (x[0] < EDGES[middle]) {
                            high = middle;
                        } else {
                            low = middle;
                        }
                    }
                    y[0] = low;
                }),
                named("an insertion sort", 6, (x, y) -> {
                    double[] sorted = x.clone();
                    for (int i = 1; i < sorted.length; i++) {
                        double value = sorted[i];
                        int j = i;
                        for (; j > 0 && sorted[j - 1] > value; j--) {
                            sorted[j] = sorted[j - 1];
                        }
                        sorted[j] = value;
                    }
                    System.arraycopy(sorted, 0, y, 0, 6);
                }),
                named("elimination with pivoting", 3, TableBodies::eliminate),
                named("copies and fills", 6, (x, y) -> {
                    double[] longer = Arrays.copyOf(x, 8);
                    Arrays.fill(longer, 1, 3, x[5]);
                    System.arraycopy(longer, 0, longer, 1, 4);
                    System.arraycopy(SAMPLES, index(x[0], 100), longer, 6, 2);
                    double[] part = Arrays.copyOfRange(longer, 2, 8);
                    Arrays.setAll(y, i -> part[i] + i);
                }),
                named("a long local array", 3, (x, y) -> {
                    double[] bins = new double[64];
                    boolean[] touched = new boolean[64];
                    bins[5] = x[5];
                    for (int n = 0; n < 300; n++) {
                        int bin = index(x[0] * n, 64);
                        bins[bin] += n * Math.abs(x[1]);
                        touched[bin] = true;
                    }
                    double[] copy = bins.clone();
                    y[0] = copy[index(x[2], 64)];
                    y[1] = bins[5];
                    y[2] = touched[index(x[3], 64)] ? 1 : 0;
                }),
                named("a long output", 40, (x, y) -> {
                    y[index(x[0], 40)] = x[1];
                    y[index(x[2], 40)] += 1;
                }),
                named("arrays that a loop swaps and replaces", 4, (x, y) -> {
                    double[] now = {x[0], x[1]};
                    double[] then = new double[2];
                    double[] fresh = x;
                    for (int n = index(x[2], 24); n > 0; n--) {
                        then[0] = 0.5 * now[1] + 1;
                        then[1] = 0.25 * now[0];
                        double[] swap = now;
                        now = then;
                        then = swap;
                        fresh = new double[] {fresh[1], fresh[0] + n};
                    }
                    y[0] = now[0];
                    y[1] = then[1];
                    y[2] = fresh[0];
                    y[3] = fresh.length;
                }),
                named("single parameters", 4, material, (m, x, y) -> {
                    y[0] = m.kappa() * x[0] + m.drift().b() + m.curve()[3] + m.grid()[1][2];
                    for (int i = 0; i < m.terms(); i++) {
                        y[1] = y[1] * x[1] + 1;
                    }
                    y[2] = m.damped() ? Math.exp(-x[2]) : x[2];
                    y[3] = switch (m.phase()) {
                        case ICE -> 0;
                        case WATER -> x[3];
                        case STEAM -> m.phase().weight(x[3]);
                    };
                }),
                named("parameters by index", 4, material, (m, x, y) -> {
                    y[0] = m.curve()[index(x[0], m.curve().length)];
                    y[1] = m.grid()[index(x[1], 2)][index(x[2], 3)];
                    Layer layer = m.layers()[index(x[3], 6)];
                    y[2] = layer.active() ? layer.modulus() : layer.counts()[index(x[4], 2)];
                    y[3] = m.phases()[index(x[5], 4)].density;
                }));
    }

    /** Solves a system whose rows are swapped by reference. It is well conditioned for inputs in range. */
    private static void eliminate(double[] x, double[] y) {
        double[][] rows = new double[3][4];
        for (int i = 0; i < 3; i++) {
            for (int j = 0; j < 4; j++) {
                rows[i][j] = x[(2 * i + j) % 6];
            }
            rows[i][(i + index(x[0], 3)) % 3] += 15;
        }
        for (int k = 0; k < 3; k++) {
            int pivot = k;
            for (int i = k + 1; i < 3; i++) {
                if (Math.abs(rows[i][k]) > Math.abs(rows[pivot][k])) {
                    pivot = i;
                }
            }
            double[] top = rows[pivot];
            rows[pivot] = rows[k];
            rows[k] = top;
            for (int i = k + 1; i < 3; i++) {
                double factor = rows[i][k] / top[k];
                for (int j = k; j < 4; j++) {
                    rows[i][j] -= factor * top[j];
                }
            }
        }
        for (int i = 2; i >= 0; i--) {
            double rest = rows[i][3];
            for (int j = i + 1; j < 3; j++) {
                rest -= rows[i][j] * y[j];
            }
            y[i] = rest / rows[i][i];
        }
    }
}
