package dev.jceed.internal.fem.solver;

import dev.jceed.CeedVector;
import dev.jceed.internal.fem.loop.VectorUses;
import dev.jceed.internal.loop.Entries;
import java.util.List;
import org.ejml.data.DMatrixRMaj;

/** The product of a block of vectors and a small matrix, in tiles that read eight vectors once for two results. */
final class BlockLoops {
    private static final int TERMS = 8;

    private record Terms(Entries a, Entries b, Entries c, Entries d, Entries e, Entries f, Entries g, Entries h) {}

    private record Weights(double a, double b, double c, double d, double e, double f, double g, double h) {
        /** Some rows of a column, with zeros beyond the matrix. */
        static Weights of(DMatrixRMaj matrix, int firstRow, int column) {
            double[] w = new double[TERMS];
            for (int row = firstRow; row < Math.min(firstRow + TERMS, matrix.numRows); row++) {
                w[row - firstRow] = matrix.get(row, column);
            }
            return new Weights(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7]);
        }
    }

    private BlockLoops() {}

    /**
     * Sets result j to the sum of {@code matrix(i, j)} times vector i, or adds that to it. The vectors must be finite, and
     * none of them may be a result.
     */
    static void multiply(List<CeedVector> vectors, DMatrixRMaj matrix, List<CeedVector> results, boolean adds) {
        for (int row = 0; row < vectors.size(); row += TERMS) {
            for (int column = 0; column < results.size(); column += 2) {
                int next = Math.min(column + 1, results.size() - 1);
                tile(
                        vectors.subList(row, Math.min(row + TERMS, vectors.size())),
                        Weights.of(matrix, row, column),
                        Weights.of(matrix, row, next),
                        results.subList(column, next + 1),
                        adds || row > 0);
            }
        }
    }

    private static void tile(List<CeedVector> vectors, Weights v, Weights w, List<CeedVector> results, boolean adds) {
        VectorUses uses = new VectorUses();
        Entries[] read = new Entries[TERMS];
        for (int k = 0; k < TERMS; k++) {
            read[k] = k < vectors.size() ? uses.reads(vectors.get(k)) : read[0];
        }
        Terms x = new Terms(read[0], read[1], read[2], read[3], read[4], read[5], read[6], read[7]);
        boolean both = results.size() == 2;
        Entries y = adds ? uses.updates(results.getFirst()) : uses.overwrites(results.getFirst());
        Entries z = !both ? y : adds ? uses.updates(results.getLast()) : uses.overwrites(results.getLast());
        uses.forEach(results.getFirst().length(), i -> {
            double a = x.a.get(i);
            double b = x.b.get(i);
            double c = x.c.get(i);
            double d = x.d.get(i);
            double e = x.e.get(i);
            double f = x.f.get(i);
            double g = x.g.get(i);
            double h = x.h.get(i);
            double first = (v.a * a + v.b * b) + (v.c * c + v.d * d) + ((v.e * e + v.f * f) + (v.g * g + v.h * h));
            y.set(i, adds ? y.get(i) + first : first);
            if (both) {
                double second = (w.a * a + w.b * b) + (w.c * c + w.d * d) + ((w.e * e + w.f * f) + (w.g * g + w.h * h));
                z.set(i, adds ? z.get(i) + second : second);
            }
        });
    }
}
