package dev.jceed.internal.fem.space;

import dev.jceed.internal.fem.mesh.Entities;
import dev.jceed.internal.loop.Ints;
import dev.jceed.internal.loop.Loops;
import dev.jceed.internal.loop.Scans;

/**
 * The connected components of one rank's cells, numbered in the order of their first cells. They are found by hooking the
 * trees of a forest over the vertices onto each other, in passes over all cells, until a pass finds nothing to hook.
 *
 * @param labels the component of each cell, in the order of the entities. It is empty if there is at most one.
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record VertexComponents(int count, int[] labels) {
    static VertexComponents of(Loops loops, Entities entities, int nodeCount) {
        int cells = entities.cellCount();
        int width = entities.width();
        Ints vertices = entities.vertices();
        try (Loops scratch = loops.scope()) {
            // Each node's parent less the node itself, so that a new buffer is a forest of roots.
            Ints steps = scratch.ints(nodeCount);
            // The first cell of each root, less the number of cells.
            Ints firsts;
            Ints hooked;
            do {
                firsts = scratch.ints(nodeCount);
                hooked = scratch.ints(1);
                hook(scratch, vertices, width, steps, firsts, hooked);
            } while (hooked.read(0) != 0);
            return label(scratch, vertices, width, steps, firsts, cells);
        }
    }

    private static void hook(Loops loops, Ints vertices, int width, Ints steps, Ints firsts, Ints hooked) {
        int cells = vertices.length() / width;
        loops.forEach(cells, 4L * vertices.length(), cell -> {
            int lowest = root(steps, vertices.get(cell * width));
            for (int at = cell * width + 1; at != (cell + 1) * width && vertices.get(at) >= 0; at++) {
                int other = root(steps, vertices.get(at));
                if (other != lowest) {
                    steps.lowerTo(Math.max(lowest, other), -Math.abs(lowest - other));
                    hooked.lowerTo(0, -1);
                    lowest = Math.min(lowest, other);
                }
            }
            firsts.lowerTo(lowest, cell - cells);
        });
    }

    /** It halves the path. That may undo another thread's hook, but a pass that hooks is never the last. */
    private static int root(Ints steps, int node) {
        int at = node;
        for (int step = steps.get(at); step != 0; step = steps.get(at)) {
            int next = steps.get(at + step);
            if (next != 0) {
                steps.set(at, step + next);
            }
            at += step + next;
        }
        return at;
    }

    private static VertexComponents label(Loops loops, Ints vertices, int width, Ints steps, Ints firsts, int cells) {
        Ints roots = Scans.nonZero(loops, firsts);
        if (roots.length() <= 1) {
            return new VertexComponents(roots.length(), new int[0]);
        }
        Ints ranks = loops.ints(cells);
        loops.forEach(roots.length(), i -> ranks.set(cells + firsts.get(roots.get(i)), 1));
        Scans.exclusive(loops, ranks);
        Ints labels = loops.ints(cells);
        loops.forEach(cells, 4L * cells, cell -> {
            labels.set(cell, ranks.get(cells + firsts.get(root(steps, vertices.get(cell * width)))));
        });
        return new VertexComponents(roots.length(), labels.toArray());
    }
}
