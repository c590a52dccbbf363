package dev.jceed.internal.fem.mesh;

import dev.jceed.internal.loop.Doubles;
import dev.jceed.internal.loop.Ints;
import dev.jceed.internal.loop.Loops;
import dev.jceed.internal.loop.Workers;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Uniform refinement: each cell becomes 4 or 8 consecutive children, which cover exactly the parent. */
public final class Refinement {
    private final Loops loops;
    private final MeshData coarse;
    private final MeshData elevated;
    private final int children;
    private final Map<Shape, List<Subdivision>> subdivisions = new EnumMap<>(Shape.class);

    /** For each cell, which of its shape's subdivisions it gets. */
    private final int[] ways;

    private Refinement(Loops loops, MeshData coarse) {
        this.loops = loops;
        this.coarse = coarse;
        elevated = OrderElevation.of(loops, coarse);
        children = 1 << coarse.dimension();
        for (CellBlock block : coarse.blocks()) {
            List<Subdivision> cuts = new ArrayList<>();
            for (int way = 0; way < Subdivision.ways(block.shape()); way++) {
                cuts.add(new Subdivision(block.shape(), way));
            }
            subdivisions.put(block.shape(), cuts);
        }
        CellBlock first = elevated.blocks().getFirst();
        ways = first.shape() == Shape.TETRAHEDRON ? shortestDiagonals(first) : new int[coarse.cellCount()];
    }

    public static MeshData of(Loops loops, MeshData mesh, int times) {
        if (times < 0) {
            throw new IllegalArgumentException("a mesh can be refined 0 or more times, not " + times);
        }
        for (CellBlock block : mesh.blocks()) {
            long entries = (long) mesh.ranks().max(block.nodes().length);
            for (int i = 0; i < times; i++) {
                entries = MeshData.length(entries << mesh.dimension());
            }
        }
        MeshData fine = mesh;
        for (int i = 0; i < times; i++) {
            fine = new Refinement(loops, fine).refine();
        }
        return fine;
    }

    private MeshData refine() {
        List<CellBlock> blocks = new ArrayList<>();
        for (CellBlock block : elevated.blocks()) {
            blocks.add(split(block));
        }
        MeshData straight = coarse.with(elevated.coordinates(), List.copyOf(blocks), this::split)
                .with(Subdomain.ofChildren(elevated));
        if (coarse.order() == 1) {
            return straight;
        }
        MeshData fine = OrderElevation.of(loops, straight);
        for (int i = 0; i < blocks.size(); i++) {
            curve(coarse.blocks().get(i), fine.blocks().get(i), fine.coordinates());
        }
        return fine;
    }

    /** The shortest diagonal keeps the children's shapes from decaying level by level. Ties ignore rounding. */
    private int[] shortestDiagonals(CellBlock block) {
        int[] diagonals = new int[2 * cuts(block).size()];
        for (int way = 0; way < cuts(block).size(); way++) {
            System.arraycopy(cuts(block).get(way).diagonal(), 0, diagonals, 2 * way, 2);
        }
        try (Loops scratch = loops.scope()) {
            Ints ends = scratch.place(Ints.of(diagonals));
            Ints nodes = scratch.place(Ints.of(block.nodes()));
            Doubles places = scratch.place(Doubles.of(elevated.coordinates()));
            Ints chosen = scratch.ints(block.cellCount());
            int each = block.nodesPerCell();
            scratch.forEach(chosen.length(), 30L * chosen.length(), cell -> {
                int origin = 3 * nodes.get(cell * each);
                double shortest = Double.POSITIVE_INFINITY;
                for (int way = 0; way < 3; way++) {
                    int from = 3 * nodes.get(cell * each + ends.get(2 * way));
                    int to = 3 * nodes.get(cell * each + ends.get(2 * way + 1));
                    double square = 0;
                    for (int d = 0; d < 3; d++) {
                        double offset = places.get(origin + d);
                        double step = (places.get(from + d) - offset) - (places.get(to + d) - offset);
                        square += step * step;
                    }
                    if (square < shortest * (1 - 1e-9)) {
                        shortest = square;
                        chosen.set(cell, way);
                    }
                }
            });
            return chosen.toArray();
        }
    }

    private List<Subdivision> cuts(CellBlock block) {
        return subdivisions.getOrDefault(block.shape(), List.of());
    }

    private CellBlock split(CellBlock block) {
        int vertices = block.shape().vertexCount();
        int width = children * vertices;
        int[] table = new int[cuts(block).size() * width];
        for (int at = 0; at < table.length; at++) {
            table[at] = cuts(block).get(at / width).vertices(at % width / vertices)[at % vertices];
        }
        try (Loops scratch = loops.scope()) {
            Ints sources = scratch.place(Ints.of(table));
            Ints chosen = scratch.place(Ints.of(ways));
            Ints parents = scratch.place(Ints.of(block.nodes()));
            Ints nodes = scratch.ints(block.cellCount() * width);
            int each = block.nodesPerCell();
            int firstCell = block.firstCell();
            scratch.forEach(block.cellCount(), nodes.length(), cell -> {
                int way = chosen.get(firstCell + cell);
                for (int i = 0; i < width; i++) {
                    nodes.set(cell * width + i, parents.get(cell * each + sources.get(way * width + i)));
                }
            });
            return new CellBlock(block.shape(), 1, firstCell * children, nodes.toArray());
        }
    }

    private EntitySet split(EntitySet members) {
        int dimension = members.dimension();
        if (coarse.isAllCells(members)) {
            return EntitySet.ofCells(dimension, members.size() * children);
        }
        int each = 1 << dimension;
        long[] codes = new long[MeshData.length((long) members.size() * each)];
        Workers.COMMON.share(members.size(), 4L * codes.length, (from, to) -> {
            for (int member = (int) from; member < to; member++) {
                if (member == 0 || members.cell(member - 1) != members.cell(member)) {
                    splitInCell(members, member, codes);
                }
            }
        });
        return EntitySet.of(dimension, codes);
    }

    /** Lists in ascending order the pieces of a cell's members, of which the given one is the first. */
    private void splitInCell(EntitySet members, int first, long[] codes) {
        int cell = members.cell(first);
        Subdivision cut = cuts(coarse.blockOf(cell)).get(ways[cell]);
        int start = first << members.dimension();
        for (int member = first, end = start; member < members.size() && members.cell(member) == cell; member++) {
            for (long piece : cut.pieces(members.dimension(), members.local(member))) {
                long code = EntitySet.code(cell * children, 0) + piece;
                int at = end++;
                for (; at > start && codes[at - 1] > code; at--) {
                    codes[at] = codes[at - 1];
                }
                codes[at] = code;
            }
        }
    }

    /** Moves each new node from the straight children onto the geometry of the last parent that has it. */
    private void curve(CellBlock parents, CellBlock fine, double[] coordinates) {
        int dimension = coarse.dimension();
        int each = parents.nodesPerCell();
        int known = coarse.nodeCount();
        int[] nodes = fine.nodes();
        List<List<GeometrySamples>> geometry =
                cuts(parents).stream().map(cut -> cut.geometry(2)).toList();
        Ints lastParents = Ints.of(new int[coordinates.length / dimension]);
        Loops.host().forEach(nodes.length, i -> {
            int at = nodes.length - 1 - i;
            lastParents.lowerTo(nodes[at], ~(at / (children * each)));
        });
        Workers.COMMON.share(parents.cellCount(), 20L * nodes.length, (from, to) -> {
            double[] parent = new double[3 * each];
            double[] placed = new double[3 * each];
            for (int cell = (int) from; cell < to; cell++) {
                coarse.gather(parents.firstCell() + cell, dimension, 0, parent);
                int origin = parents.nodes()[cell * each] * dimension;
                for (int child = 0; child < children; child++) {
                    geometry.get(ways[parents.firstCell() + cell]).get(child).apply(parent, placed);
                    for (int i = 0; i < each; i++) {
                        int node = nodes[(cell * children + child) * each + i];
                        for (int d = 0; node >= known && lastParents.get(node) == ~cell && d < dimension; d++) {
                            coordinates[node * dimension + d] = coordinates[origin + d] + placed[3 * i + d];
                        }
                    }
                }
            }
        });
    }
}
