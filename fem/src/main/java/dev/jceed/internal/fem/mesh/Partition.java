package dev.jceed.internal.fem.mesh;

import dev.jceed.internal.fem.ranks.Collectives;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Extracts a rank's subdomain from a replicated mesh by recursive coordinate bisection, without communication. */
public final class Partition {
    private Partition() {}

    public static MeshData pieceOf(MeshData whole, Collectives ranks) {
        if (ranks.isAlone()) {
            return whole;
        }
        int[] cells = cellsOf(whole, ranks.rank(), ranks.size());
        BitSet mine = new BitSet();
        Arrays.stream(cells).forEach(mine::set);
        BitSet used = nodesOf(whole, mine::get);
        BitSet elsewhere = nodesOf(whole, cell -> !mine.get(cell));
        int[] nodes = used.stream().toArray();
        int dimension = whole.dimension();
        double[] coordinates = new double[nodes.length * dimension];
        Arrays.setAll(coordinates, i -> whole.coordinates()[nodes[i / dimension] * dimension + i % dimension]);
        Subdomain piece = new Subdomain(
                ranks,
                whole.cellCount(),
                Arrays.stream(cells).asLongStream().toArray(),
                Arrays.stream(nodes)
                        .mapToLong(node -> elsewhere.get(node) ? node : Subdomain.UNSHARED)
                        .toArray());
        return whole.with(
                        coordinates,
                        blocks(whole, cells, nodes),
                        members -> EntitySet.of(
                                members.dimension(),
                                members.codes()
                                        .filter(code -> mine.get(EntitySet.cellOf(code)))
                                        .map(code -> EntitySet.code(
                                                Arrays.binarySearch(cells, EntitySet.cellOf(code)),
                                                EntitySet.localOf(code)))))
                .with(piece);
    }

    /** A rank's cells, in ascending order. */
    private static int[] cellsOf(MeshData mesh, int rank, int ranks) {
        double[][] centres =
                IntStream.range(0, mesh.cellCount()).mapToObj(mesh::centre).toArray(double[][]::new);
        List<Integer> cells = IntStream.range(0, centres.length).boxed().toList();
        for (int place = rank, sharers = ranks; sharers > 1; ) {
            int direction = longestSide(cells, centres, mesh.dimension());
            List<Integer> sorted = cells.stream()
                    .sorted(Comparator.comparingDouble(cell -> centres[cell][direction]))
                    .toList();
            int lower = sharers / 2;
            int cut = (int) ((long) sorted.size() * lower / sharers);
            boolean below = place < lower;
            cells = below ? sorted.subList(0, cut) : sorted.subList(cut, sorted.size());
            place -= below ? 0 : lower;
            sharers = below ? lower : sharers - lower;
        }
        return cells.stream().mapToInt(Integer::intValue).sorted().toArray();
    }

    private static int longestSide(List<Integer> cells, double[][] centres, int dimension) {
        double[] sides = new double[dimension];
        Arrays.setAll(sides, d -> {
            DoubleSummaryStatistics extent =
                    cells.stream().mapToDouble(cell -> centres[cell][d]).summaryStatistics();
            return extent.getMax() - extent.getMin();
        });
        return IntStream.range(0, dimension)
                .reduce((best, d) -> sides[d] > sides[best] ? d : best)
                .orElseThrow();
    }

    private static BitSet nodesOf(MeshData mesh, IntPredicate cells) {
        BitSet nodes = new BitSet();
        for (CellBlock block : mesh.blocks()) {
            for (int at = 0; at < block.nodes().length; at++) {
                if (cells.test(block.firstCell() + at / block.nodesPerCell())) {
                    nodes.set(block.nodes()[at]);
                }
            }
        }
        return nodes;
    }

    /** Every rank has a block for each of the whole mesh's shapes, if only an empty one. */
    private static List<CellBlock> blocks(MeshData whole, int[] cells, int[] nodes) {
        List<CellBlock> blocks = new ArrayList<>();
        int first = 0;
        for (CellBlock block : whole.blocks()) {
            int each = block.nodesPerCell();
            int[] table = Arrays.stream(cells)
                    .map(cell -> cell - block.firstCell())
                    .filter(cell -> cell >= 0 && cell < block.cellCount())
                    .flatMap(cell -> Arrays.stream(block.nodes(), cell * each, (cell + 1) * each))
                    .map(node -> Arrays.binarySearch(nodes, node))
                    .toArray();
            blocks.add(new CellBlock(block.shape(), block.order(), first, table));
            first += table.length / each;
        }
        return List.copyOf(blocks);
    }
}
