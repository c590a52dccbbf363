package dev.jceed.fem;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.CompressedPattern;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/** A sparse matrix that a test fills entry by entry, with answers that need no backend. */
final class HostMatrix {
    final int size;
    private final int columns;
    private final List<TreeMap<Integer, Double>> rows;

    HostMatrix(int size, int columns) {
        this.size = size;
        this.columns = columns;
        rows = Stream.generate(TreeMap<Integer, Double>::new).limit(size).toList();
    }

    /** Positive definite, with random couplings and rows of unlike scale. It is symmetric unless there is a drift. */
    static HostMatrix random(Random random, int size, double drift) {
        HostMatrix matrix = new HostMatrix(size, size);
        for (int i = 0; i < size; i++) {
            matrix.add(i, i, 0.05 + random.nextDouble());
            for (int link = 0; link < 3; link++) {
                int j = random.nextInt(size);
                double weight = random.nextDouble() * (i % 7 == 0 ? 20 : 1);
                matrix.add(i, i, weight);
                matrix.add(j, j, weight);
                matrix.add(i, j, weight * (drift - 1));
                matrix.add(j, i, weight * (-drift - 1));
            }
        }
        return matrix;
    }

    static HostMatrix diagonal(double... entries) {
        HostMatrix matrix = new HostMatrix(entries.length, entries.length);
        IntStream.range(0, entries.length).forEach(i -> matrix.add(i, i, entries[i]));
        return matrix;
    }

    void add(int row, int column, double value) {
        rows.get(row).merge(column, value, Double::sum);
    }

    CompressedPattern pattern() {
        int[] starts = new int[size + 1];
        for (int i = 0; i < size; i++) {
            starts[i + 1] = starts[i] + rows.get(i).size();
        }
        return CompressedPattern.of(
                starts,
                rows.stream()
                        .flatMap(row -> row.keySet().stream())
                        .mapToInt(j -> j)
                        .toArray(),
                columns);
    }

    double[] values() {
        return rows.stream()
                .flatMap(row -> row.values().stream())
                .mapToDouble(value -> value)
                .toArray();
    }

    LinearMap on(Ceed ceed) {
        return ceed.matrix(pattern(), ceed.vector(values()))::apply;
    }

    CeedVector diagonalOn(Ceed ceed) {
        return ceed.vector(IntStream.range(0, size)
                .mapToDouble(i -> rows.get(i).getOrDefault(i, 0.0))
                .toArray());
    }

    DMatrixRMaj dense() {
        DMatrixRMaj dense = new DMatrixRMaj(size, columns);
        for (int i = 0; i < size; i++) {
            for (Map.Entry<Integer, Double> entry : rows.get(i).entrySet()) {
                dense.set(i, entry.getKey(), entry.getValue());
            }
        }
        return dense;
    }

    double[] times(double[] x) {
        return rows.stream()
                .mapToDouble(row -> row.entrySet().stream()
                        .mapToDouble(entry -> entry.getValue() * x[entry.getKey()])
                        .sum())
                .toArray();
    }

    /** By elimination. */
    double[] solve(double[] b) {
        DMatrixRMaj x = new DMatrixRMaj(size, 1);
        CommonOps_DDRM.solve(dense(), new DMatrixRMaj(b), x);
        return x.getData();
    }

    /** The 2-norm of the difference, over that of the expected values. */
    static double distance(double[] actual, double[] expected) {
        double squares = IntStream.range(0, expected.length)
                .mapToDouble(i -> Math.pow(actual[i] - expected[i], 2))
                .sum();
        return Math.sqrt(
                squares / Arrays.stream(expected).map(value -> value * value).sum());
    }
}
