package dev.jceed.internal.fem.space;

import static dev.jceed.internal.fem.mesh.Entities.MOST_LOCALS;

import dev.jceed.internal.fem.mesh.Entities;
import dev.jceed.internal.fem.mesh.EntitySet;
import dev.jceed.internal.fem.mesh.MeshData;
import dev.jceed.internal.fem.mesh.Shape;
import dev.jceed.internal.loop.Ints;
import dev.jceed.internal.loop.Loops;
import dev.jceed.internal.loop.Scans;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Numbers nodes as a walk through the cells first meets them. A node belongs to the first cell that has its vertex, edge or
 * face. Each cell counts its own nodes, a scan gives it their numbers, and the other cells copy those.
 *
 * <p>The nodes inside an edge or a face are ranked by their barycentric weights ({@link Element#share}) for its lowest
 * vertex, and then for the lower of that one's neighbours. That ranking is the same from every cell, however the entity is
 * turned or mirrored in it.
 */
final class SharedNodes {
    /**
     * The numbers of all cells' nodes.
     *
     * @param table as {@code [cell][width]}
     * @param firsts for each cell, the lowest number that no earlier cell has
     */
    record Numbers(Ints table, Ints firsts, int nodeCount) {}

    /** An entity's <em>turn</em> is 4 times its lowest vertex plus the lower neighbour of that, both from 0 to 3. */
    private static final int TURNS = 16;

    /** A share and a node of an element each fit so many bits. */
    private static final int KEY_BITS = 21;

    private final Entities entities;
    private final int width;
    private final int dimension;
    private final boolean tensor;
    private final Ints nodeCounts;

    /** The number of nodes inside an entity of each dimension below the cell's. */
    private final Ints insideCounts;

    /** Where an entity's rankings start, as {@code [block][dimension][local]}. */
    private final Ints starts;

    /** For each entity, its inner nodes as {@code [turn][rank]}. A single node has turn 0 alone. */
    private final Ints rankings;

    private SharedNodes(Loops loops, Entities entities, List<Element> elements) {
        this.entities = entities;
        Element last = elements.getLast();
        width = last.nodeCount();
        dimension = last.shape().dimension();
        tensor = last.shape().isTensor();
        int[] sizes = new int[elements.size()];
        int[] inside = new int[dimension];
        int[] offsets = new int[elements.size() * dimension * MOST_LOCALS];
        IntStream.Builder ranked = IntStream.builder();
        int total = 0;
        for (int block = 0; block < sizes.length; block++) {
            Element element = elements.get(block);
            sizes[block] = element.nodeCount();
            for (int level = 0; level < dimension; level++) {
                inside[level] = element.nodesInside(level, 0).length;
                for (int local = 0; local < element.shape().entityCount(level); local++) {
                    offsets[(block * dimension + level) * MOST_LOCALS + local] = total;
                    for (int node : rankings(element, level, local)) {
                        ranked.add(node);
                        total++;
                    }
                }
            }
        }
        nodeCounts = loops.place(Ints.of(sizes));
        insideCounts = loops.place(Ints.of(inside));
        starts = loops.place(Ints.of(offsets));
        rankings = loops.place(Ints.of(ranked.build().toArray()));
    }

    private static int[] rankings(Element element, int level, int local) {
        int[] nodes = element.nodesInside(level, local);
        if (nodes.length <= 1) {
            return nodes;
        }
        Shape shape = element.shape();
        int[] corners = shape.entityVertices(level, local);
        int[] rankings = new int[TURNS * nodes.length];
        long[] keys = new long[nodes.length];
        for (int turn = 0; turn < TURNS; turn++) {
            if (Math.max(turn / 4, turn % 4) < corners.length && adjoin(turn / 4, turn % 4, shape.isTensor())) {
                for (int i = 0; i < nodes.length; i++) {
                    long shares = ((long) element.share(nodes[i], corners[turn / 4]) << KEY_BITS)
                            | element.share(nodes[i], corners[turn % 4]);
                    keys[i] = (shares << KEY_BITS) | nodes[i];
                }
                Arrays.sort(keys);
                for (int i = 0; i < nodes.length; i++) {
                    rankings[turn * nodes.length + i] = (int) keys[i] & ((1 << KEY_BITS) - 1);
                }
            }
        }
        return rankings;
    }

    /** Whether two vertices of an edge or a face have an edge between them. */
    private static boolean adjoin(int vertex, int other, boolean tensor) {
        return vertex != other && !(tensor && vertex + other == 3);
    }

    /** @param elements one for each block. The last has the most nodes, and those are the width of the table. */
    static Numbers number(Loops loops, Entities entities, List<Element> elements) {
        int cells = entities.cellCount();
        long entries = (long) cells * elements.getLast().nodeCount();
        if (entries > MeshData.MAX_ENTRIES) {
            throw new IllegalArgumentException(
                    "a space of degree " + elements.getFirst().degree() + " on " + cells + " cells needs a table of "
                            + entries + " entries, and the limit is " + MeshData.MAX_ENTRIES);
        }
        Ints table = loops.ints((int) entries);
        try (Loops scratch = loops.scope()) {
            SharedNodes shared = new SharedNodes(scratch, entities, elements);
            Ints firsts = loops.ints(cells);
            scratch.forEach(cells, 20 * entries, cell -> firsts.set(cell, shared.pointToOwners(cell, table)));
            int nodeCount = (int) Scans.exclusive(scratch, firsts);
            scratch.forEach(cells, entries, cell -> shared.numberOwn(cell, firsts.get(cell), table));
            scratch.forEach(cells, entries, cell -> shared.copyFromOwners(cell, table));
            return new Numbers(table, firsts, nodeCount);
        }
    }

    /** Sets the entry of each node that an earlier cell owns to the complement of its place there, and counts the others. */
    private int pointToOwners(int cell, Ints table) {
        int own = nodeCounts.get(entities.block(cell));
        for (int level = 0; level != dimension; level++) {
            int each = insideCounts.get(level);
            for (int local = 0, count = each == 0 ? 0 : entities.count(cell, level); local != count; local++) {
                long first = entities.first(cell, level, local);
                int owner = EntitySet.cellOf(first);
                if (owner != cell) {
                    int here = ranking(cell, level, local, each);
                    int there = ranking(owner, level, EntitySet.localOf(first), each);
                    for (int i = 0; i != each; i++) {
                        table.set(cell * width + rankings.get(here + i), ~(owner * width + rankings.get(there + i)));
                    }
                    own -= each;
                }
            }
        }
        return own;
    }

    private int ranking(int cell, int level, int local, int each) {
        int start = starts.get((entities.block(cell) * dimension + level) * MOST_LOCALS + local);
        return each == 1 ? start : start + each * turn(cell, level, local);
    }

    private int turn(int cell, int level, int local) {
        int vertices = level == 1 ? 2 : tensor ? 4 : 3;
        int lowest = 0;
        for (int i = 1; i < vertices; i++) {
            if (entities.vertex(cell, level, local, i) < entities.vertex(cell, level, local, lowest)) {
                lowest = i;
            }
        }
        int neighbour = 0;
        int least = Integer.MAX_VALUE;
        for (int i = 0; i < vertices; i++) {
            if (adjoin(lowest, i, tensor) && entities.vertex(cell, level, local, i) < least) {
                neighbour = i;
                least = entities.vertex(cell, level, local, i);
            }
        }
        return 4 * lowest + neighbour;
    }

    private void numberOwn(int cell, int first, Ints table) {
        int next = first;
        for (int at = cell * width, end = at + nodeCounts.get(entities.block(cell)); at != end; at++) {
            // An own node's entry is still 0, and any other is negative.
            int entry = table.get(at);
            int own = ~entry >> (Integer.SIZE - 1);
            table.set(at, entry | (next & own));
            next -= own;
        }
    }

    private void copyFromOwners(int cell, Ints table) {
        for (int at = cell * width, end = at + width; at != end; at++) {
            // An owner's entry is its own source, which spares a branch that could not be predicted.
            int entry = table.get(at);
            int borrowed = entry >> (Integer.SIZE - 1);
            table.set(at, table.get((~entry & borrowed) | (at & ~borrowed)));
        }
    }
}
