package dev.jceed.internal.fem.mesh;

import dev.jceed.internal.loop.Ints;
import dev.jceed.internal.loop.Loops;
import java.util.List;
import java.util.function.ToIntBiFunction;
import org.jspecify.annotations.Nullable;

/** Copies the nodes of blocks into one table with a row for each cell. */
public final class CellTables {
    /** The entry for a node that a cell lacks. */
    public static final int MISSING = -1;

    private CellTables() {}

    /**
     * Returns a table that is {@code [row][column]}.
     *
     * @param rows the row of each cell, or null for the order of the blocks
     * @param source gives, for a block and a column, the cell's node that goes there, or {@link #MISSING}
     */
    public static Ints of(
            Loops loops,
            List<CellBlock> blocks,
            @Nullable Ints rows,
            int width,
            ToIntBiFunction<CellBlock, Integer> source) {
        long cells = 0;
        for (CellBlock block : blocks) {
            cells += block.cellCount();
        }
        Ints table = loops.ints(MeshData.length(cells * width));
        int before = 0;
        for (CellBlock block : blocks) {
            int[] sources = new int[width];
            for (int column = 0; column < width; column++) {
                sources[column] = source.applyAsInt(block, column);
            }
            try (Loops scratch = loops.scope()) {
                Ints columns = scratch.place(Ints.of(sources));
                Ints nodes = scratch.place(Ints.of(block.nodes()));
                boolean permuted = rows != null;
                Ints places = rows != null ? rows : columns;
                int each = block.nodesPerCell();
                int first = before;
                scratch.forEach(block.cellCount(), 2L * block.cellCount() * width, cell -> {
                    int start = (permuted ? places.get(first + cell) : first + cell) * width;
                    for (int column = 0; column < width; column++) {
                        int node = columns.get(column);
                        table.set(start + column, node == MISSING ? MISSING : nodes.get(cell * each + node));
                    }
                });
            }
            before += block.cellCount();
        }
        return table;
    }
}
