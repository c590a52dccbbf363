package dev.jceed.internal.fem.mesh;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Uniform refinement: each cell becomes 4 or 8 consecutive children, which cover exactly the parent. */
public final class Refinement {
    private final MeshData coarse;
    private final MeshData elevated;
    private final int children;
    private final Map<Shape, List<Subdivision>> subdivisions = new HashMap<>();
    private final Map<Entity, long[]> pieces = new HashMap<>();
    private final byte[] ways;

    private record Entity(Subdivision cut, int dimension, int local) {}

    private Refinement(MeshData coarse) {
        this.coarse = coarse;
        elevated = OrderElevation.of(coarse);
        children = 1 << coarse.dimension();
        ways = new byte[coarse.cellCount()];
    }

    public static MeshData of(MeshData mesh, int times) {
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
            fine = new Refinement(fine).refine();
        }
        return fine;
    }

    private MeshData refine() {
        List<CellBlock> blocks = new ArrayList<>();
        for (CellBlock block : elevated.blocks()) {
            subdivisions.put(
                    block.shape(),
                    IntStream.range(0, Subdivision.ways(block.shape()))
                            .mapToObj(way -> new Subdivision(block.shape(), way))
                            .toList());
            if (block.shape() == Shape.TETRAHEDRON) {
                chooseDiagonals(block);
            }
            blocks.add(split(block));
        }
        MeshData straight = coarse.with(elevated.coordinates(), List.copyOf(blocks), this::split)
                .with(Subdomain.ofChildren(elevated));
        if (coarse.order() == 1) {
            return straight;
        }
        MeshData fine = OrderElevation.of(straight);
        for (int i = 0; i < blocks.size(); i++) {
            curve(coarse.blocks().get(i), fine.blocks().get(i), fine.coordinates());
        }
        return fine;
    }

    /** The shortest diagonal keeps the children's shapes from decaying level by level. Ties ignore rounding. */
    private void chooseDiagonals(CellBlock block) {
        List<int[]> diagonals = cuts(block).stream().map(Subdivision::diagonal).toList();
        double[] nodes = new double[3 * block.nodesPerCell()];
        for (int cell = 0; cell < ways.length; cell++) {
            elevated.gather(cell, 3, 0, nodes);
            double shortest = Double.POSITIVE_INFINITY;
            for (int way = 0; way < diagonals.size(); way++) {
                Point3 diagonal = Point3.of(nodes, 3 * diagonals.get(way)[0])
                        .minus(Point3.of(nodes, 3 * diagonals.get(way)[1]));
                double square = diagonal.dot(diagonal);
                if (square < shortest * (1 - 1e-9)) {
                    shortest = square;
                    ways[cell] = (byte) way;
                }
            }
        }
    }

    private List<Subdivision> cuts(CellBlock block) {
        return subdivisions.getOrDefault(block.shape(), List.of());
    }

    private CellBlock split(CellBlock block) {
        int[] nodes = new int[block.cellCount() * children * block.shape().vertexCount()];
        List<Subdivision> cuts = cuts(block);
        for (int cell = 0, next = 0; next < nodes.length; cell++) {
            Subdivision cut = cuts.get(ways[block.firstCell() + cell]);
            for (int child = 0; child < children; child++) {
                for (int node : cut.vertices(child)) {
                    nodes[next++] = block.nodes()[cell * block.nodesPerCell() + node];
                }
            }
        }
        return new CellBlock(block.shape(), 1, block.firstCell() * children, nodes);
    }

    private EntitySet split(EntitySet members) {
        LongStream.Builder codes = LongStream.builder();
        for (int member = 0; member < members.size(); member++) {
            int cell = members.cell(member);
            Subdivision cut = cuts(coarse.blockOf(cell)).get(ways[cell]);
            for (long code : pieces.computeIfAbsent(
                    new Entity(cut, members.dimension(), members.local(member)),
                    entity -> entity.cut().pieces(entity.dimension(), entity.local()))) {
                codes.add(EntitySet.code(cell * children + EntitySet.cellOf(code), EntitySet.localOf(code)));
            }
        }
        return EntitySet.of(members.dimension(), codes.build());
    }

    /** Moves the new nodes from the straight children onto their parent's geometry. */
    private void curve(CellBlock parents, CellBlock fine, double[] coordinates) {
        int dimension = coarse.dimension();
        int each = parents.nodesPerCell();
        List<List<GeometrySamples>> geometry =
                cuts(parents).stream().map(cut -> cut.geometry(2)).toList();
        double[] parent = new double[3 * each];
        double[] placed = new double[3 * each];
        for (int cell = 0, cells = parents.cellCount(); cell < cells; cell++) {
            coarse.gather(parents.firstCell() + cell, dimension, 0, parent);
            int origin = parents.nodes()[cell * each] * dimension;
            for (int child = 0; child < children; child++) {
                geometry.get(ways[parents.firstCell() + cell]).get(child).apply(parent, placed);
                for (int i = 0; i < each; i++) {
                    int node = fine.nodes()[(cell * children + child) * each + i];
                    for (int d = 0; node >= coarse.nodeCount() && d < dimension; d++) {
                        coordinates[node * dimension + d] = coordinates[origin + d] + placed[3 * i + d];
                    }
                }
            }
        }
    }
}
