package dev.jceed.internal.fem.form;

import dev.jceed.CeedVector;
import dev.jceed.Eval;
import dev.jceed.fem.LinearMap;
import dev.jceed.internal.fem.loop.VectorUses;
import dev.jceed.internal.fem.mesh.MeshData;
import dev.jceed.internal.fem.space.Element;
import dev.jceed.internal.fem.space.Numbering;
import dev.jceed.internal.fem.space.Patch;
import dev.jceed.internal.loop.Entries;
import dev.jceed.internal.loop.Ints;
import dev.jceed.internal.loop.Loops;
import dev.jceed.internal.loop.Scans;
import dev.jceed.internal.loop.Sorts;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A transfer between two degrees on a CPU, as compressed rows of nodes that serve every component. From degree 1 a row has
 * a few entries, while an operator on the cells would visit each node once for every cell around it.
 */
public final class NodalTransfer implements LinearMap {
    /** A basis function that is smaller than this at a node vanishes there, but for rounding. */
    private static final double NEGLIGIBLE = 1e-12;

    /** The coarse functions that do not vanish at one of an element's fine nodes, and their values. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Stencil(int[] functions, double[] values) {
        static Stencil at(Element fine, int node, Element coarse) {
            double[] nodes = fine.nodes();
            double[] point = new double[fine.shape().dimension()];
            for (int d = 0; d < point.length; d++) {
                point[d] = nodes[d * fine.nodeCount() + node];
            }
            double[] values = coarse.table(Eval.INTERP, point);
            return new Stencil(
                    IntStream.range(0, values.length)
                            .filter(i -> Math.abs(values[i]) > NEGLIGIBLE)
                            .toArray(),
                    values);
        }
    }

    /** A patch's nodes at both degrees, as {@code [element][node]}, with a stencil for each fine node of an element. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Source(int[] fineNodes, int[] coarseNodes, Stencil[] stencils) {
        static Source of(Patch patch, Numbering fine, Numbering coarse) {
            Element finer = fine.element(patch.shape());
            Element coarser = coarse.element(patch.shape());
            return new Source(
                    patch.nodes(fine),
                    patch.nodes(coarse),
                    IntStream.range(0, finer.nodeCount())
                            .mapToObj(node -> Stencil.at(finer, node, coarser))
                            .toArray(Stencil[]::new));
        }
    }

    private final int[] starts;
    private final int[] columns;
    private final double[] weights;
    private final int columnCount;
    private final int components;

    private NodalTransfer(int[] starts, int[] columns, double[] weights, int columnCount, int components) {
        this.starts = starts;
        this.columns = columns;
        this.weights = weights;
        this.columnCount = columnCount;
        this.components = components;
    }

    /**
     * Interpolates to each fine node in the first element that has it, and gives zero at a node of no patch.
     *
     * @param sharers how many ranks add a value to a fine node, by which its row is divided
     */
    public static NodalTransfer prolongation(
            List<Patch> patches, Numbering fine, Numbering coarse, int components, double[] sharers) {
        Loops host = Loops.host();
        int count = fine.nodeCount();
        Source[] sources =
                patches.stream().map(patch -> Source.of(patch, fine, coarse)).toArray(Source[]::new);
        // Each node's first source, counted from 1, and its first place there, less the number of places.
        int[] sourceOf = new int[count];
        Ints places = Ints.of(new int[count]);
        int[] starts = new int[count + 1];
        for (int s = 0; s < sources.length; s++) {
            int[] nodes = sources[s].fineNodes;
            Stencil[] stencils = sources[s].stencils;
            int number = s + 1;
            host.forEach(nodes.length / stencils.length, nodes.length, element -> {
                for (int local = 0, at = element * stencils.length; local < stencils.length; local++, at++) {
                    int node = nodes[at];
                    if (sourceOf[node] == 0 || sourceOf[node] == number) {
                        sourceOf[node] = number;
                        // Every element gives a node as many entries: the coarse nodes of the entity that it lies in.
                        starts[node] = stencils[local].functions.length;
                        places.lowerTo(node, at - nodes.length);
                    }
                }
            });
        }
        int[] columns = new int[MeshData.length(Scans.exclusive(host, Ints.of(starts)))];
        double[] weights = new double[columns.length];
        host.forEach(count, 4L * columns.length, node -> {
            if (sourceOf[node] > 0) {
                Source source = sources[sourceOf[node] - 1];
                int at = places.get(node) + source.fineNodes.length;
                Stencil stencil = source.stencils[at % source.stencils.length];
                int first = at / source.stencils.length * stencil.values.length;
                int k = starts[node];
                for (int function : stencil.functions) {
                    columns[k] = source.coarseNodes[first + function];
                    weights[k++] = stencil.values[function] / sharers[node];
                }
            }
        });
        return new NodalTransfer(starts, columns, weights, coarse.nodeCount(), components);
    }

    public NodalTransfer transposed() {
        Loops host = Loops.host();
        int rowCount = starts.length - 1;
        int[] rowOf = new int[columns.length];
        host.forEach(rowCount, columns.length, row -> {
            for (int k = starts[row]; k < starts[row + 1]; k++) {
                rowOf[k] = row;
            }
        });
        Sorts.Groups byColumn = Sorts.group(host, Ints.of(columns), columnCount);
        int[] rows = byColumn.members().toArray();
        double[] moved = new double[rows.length];
        host.forEach(rows.length, k -> {
            moved[k] = weights[rows[k]];
            rows[k] = rowOf[rows[k]];
        });
        return new NodalTransfer(byColumn.starts().toArray(), rows, moved, rowCount, components);
    }

    /** The caller has checked the vectors' lengths. */
    @Override
    public void apply(CeedVector input, CeedVector output) {
        VectorUses uses = new VectorUses();
        Entries x = uses.reads(input);
        Entries y = uses.overwrites(output);
        uses.forEach(starts.length - 1L, (long) columns.length * components, row -> {
            int from = starts[(int) row];
            int to = starts[(int) row + 1];
            for (long c = 0; c != components; c++) {
                double sum = 0;
                for (int k = from; k != to; k++) {
                    sum += weights[k] * x.get((long) columns[k] * components + c);
                }
                y.set(row * components + c, sum);
            }
        });
    }
}
