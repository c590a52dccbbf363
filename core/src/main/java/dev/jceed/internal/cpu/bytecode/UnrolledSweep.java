package dev.jceed.internal.cpu.bytecode;

import static java.util.Objects.requireNonNull;

import dev.jceed.internal.cpu.bytecode.MethodCode.Expression;
import dev.jceed.internal.model.Matrix;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a sweep that holds a line in registers, and has its coefficients as literals. A centrosymmetric matrix is split
 * into even and odd halves, which halves the products.
 */
final class UnrolledSweep {
    /** Beyond these a line no longer fits into the registers, and the JIT takes long. */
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
                && matrix.rows() * matrix.columns() <= MOST_PRODUCTS * (Halves.of(matrix) == null ? 1 : 2);
    }

    static ClassCode<Sweep> write(Matrix matrix, boolean adds, Simd simd) {
        Halves halves = Halves.of(matrix);
        String kind = halves == null ? "Dense" : halves.sign() > 0 ? "Even" : "Odd";
        return new ClassCode<>(Sweep.class, kind + matrix.rows() + "x" + matrix.columns())
                .implement(code -> new UnrolledSweep(code, simd, matrix, adds).writeLines(halves));
    }

    private void writeLines(@Nullable Halves halves) {
        Expression fromStep = code.times(lines.stride, matrix.columns());
        lines.each(fromStep, code.times(lines.stride, matrix.rows()), (from, to) -> {
            List<Expression> line = lines.entries(from, matrix.columns()).stream()
                    .map(entry -> code.let(packs.load(entry)))
                    .toList();
            List<Expression> results = lines.entries(to, matrix.rows());
            if (halves == null) {
                IntStream.range(0, matrix.rows()).forEach(row -> put(results, row, sum(line, matrix.row(row))));
            } else {
                writeHalves(line, results, halves);
            }
        });
    }

    private void writeHalves(List<Expression> line, List<Expression> to, Halves halves) {
        int sign = halves.sign();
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
            int mirror = matrix.rows() - 1 - r;
            Expression even = sum(sums, halves.even().row(r));
            Expression odd = sum(differences, halves.odd().row(r));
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

    private Expression sum(List<Expression> terms, double[] coefficients) {
        Expression sum = null;
        for (int i = 0; i < terms.size(); i++) {
            sum = packs.addProduct(sum, terms.get(i), packs.of(coefficients[i]));
        }
        return requireNonNull(sum);
    }

    private void put(List<Expression> to, int row, Expression value) {
        packs.put(to.get(row), value, adds);
    }
}
