package dev.jceed.internal.cpu.bytecode;

import static java.util.Objects.requireNonNull;

import dev.jceed.internal.cpu.bytecode.MethodCode.Expression;
import dev.jceed.internal.model.Matrix;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Writes a sweep that holds a line in registers, and has its coefficients as literals. A centrosymmetric matrix is split
 * into even and odd halves, which halves the products.
 */
final class UnrolledSweep {
    /** Beyond these the JVM's first compiler may give up, and the method then never reaches the second. */
    private static final int MOST_PRODUCTS = 55;

    private static final int MOST_ENTRIES = 21;

    private final MethodCode code;
    private final Packs packs;
    private final LineLoops lines;
    private final Matrix matrix;
    private final boolean adds;

    private UnrolledSweep(MethodCode code, Simd simd, Matrix matrix, boolean adds) {
        this.code = code;
        this.matrix = matrix;
        this.adds = adds;
        packs = new Packs(code, simd);
        lines = new LineLoops(code, simd);
    }

    static boolean fits(Matrix matrix) {
        return matrix.rows() + matrix.columns() <= MOST_ENTRIES
                && matrix.rows() * matrix.columns() <= MOST_PRODUCTS * (symmetry(matrix) == 0 ? 1 : 2);
    }

    static ClassCode<Sweep> write(Matrix matrix, boolean adds, Simd simd) {
        int sign = symmetry(matrix);
        String role = (sign == 0 ? "Dense" : sign > 0 ? "Even" : "Odd") + matrix.rows() + "x" + matrix.columns();
        return new ClassCode<>(Sweep.class, role)
                .implement(code -> new UnrolledSweep(code, simd, matrix, adds).writeLines(sign));
    }

    /** What half a turn multiplies the matrix by; 0 if nothing, or if it is too small to gain from that. */
    private static int symmetry(Matrix matrix) {
        if (Math.min(matrix.rows(), matrix.columns()) < 3) {
            return 0;
        }
        return matrix.isCentrosymmetric(1) ? 1 : matrix.isCentrosymmetric(-1) ? -1 : 0;
    }

    private void writeLines(int sign) {
        Expression fromStep = code.times(lines.stride, matrix.columns());
        lines.each(fromStep, code.times(lines.stride, matrix.rows()), (from, to) -> {
            List<Expression> line = lines.entries(from, matrix.columns()).stream()
                    .map(entry -> code.let(packs.load(entry)))
                    .toList();
            List<Expression> results = lines.entries(to, matrix.rows());
            if (sign == 0) {
                IntStream.range(0, matrix.rows()).forEach(row -> put(results, row, sum(line, c -> matrix.at(row, c))));
            } else {
                writeHalves(line, results, sign);
            }
        });
    }

    private void writeHalves(List<Expression> line, List<Expression> to, int sign) {
        int last = line.size() - 1;
        List<Expression> sums = new ArrayList<>();
        List<Expression> differences = new ArrayList<>();
        for (int c = 0; c < last - c; c++) {
            sums.add(code.let(packs.add(line.get(c), line.get(last - c))));
            differences.add(code.let(packs.subtract(line.get(c), line.get(last - c))));
        }
        if (last % 2 == 0) {
            sums.add(line.get(last / 2));
        }
        for (int r = 0; 2 * r < matrix.rows(); r++) {
            double[] row = matrix.row(r);
            int mirror = matrix.rows() - 1 - r;
            Expression even = sum(sums, c -> (row[c] + row[last - c]) / 2);
            Expression odd = sum(differences, c -> (row[c] - row[last - c]) / 2);
            if (r == mirror) {
                put(to, r, sign > 0 ? even : odd);
            } else {
                even = code.let(even);
                odd = code.let(odd);
                put(to, r, packs.add(even, odd));
                put(to, mirror, sign > 0 ? packs.subtract(even, odd) : packs.subtract(odd, even));
            }
        }
    }

    private Expression sum(List<Expression> terms, IntToDoubleFunction coefficient) {
        Expression sum = null;
        for (int i = 0; i < terms.size(); i++) {
            sum = packs.addProduct(sum, terms.get(i), packs.of(coefficient.applyAsDouble(i)));
        }
        return requireNonNull(sum);
    }

    private void put(List<Expression> to, int row, Expression value) {
        packs.put(to.get(row), value, adds);
    }
}
