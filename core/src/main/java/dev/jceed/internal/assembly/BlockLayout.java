package dev.jceed.internal.assembly;

import dev.jceed.internal.backend.EntrySums;
import dev.jceed.internal.loop.Ints;
import dev.jceed.internal.loop.Loops;
import dev.jceed.internal.model.ElementMap;
import java.util.List;
import java.util.function.ToIntFunction;

/**
 * How loops find their way in the element matrices of some {@link MatrixBlock}s, none of which is empty.
 *
 * <p>Where all output spaces interleave the same components, a <em>node row</em> is a node's rows together. Otherwise it is
 * one row, and an element has one for each component of each node. Node columns are alike. The elements' node rows are
 * listed as {@code [block][element][component][node]}, and an index into that list is a <em>use</em>.
 *
 * @param height the rows of a node row
 * @param width the columns of a node column
 * @param table as {@code [quantity][block]}, with a last block that holds the ends
 */
record BlockLayout(int count, int height, int width, Ints table) {
    private static final int FIRST_USE = 0;
    private static final int FIRST_COLUMN = 1;
    private static final int FIRST_ENTRY = 2;
    private static final int OUT_NODES = 3;
    private static final int IN_NODES = 4;
    private static final int OUT_COMPONENTS = 5;
    private static final int IN_COMPONENTS = 6;

    /** The blocks have under 2^31 entries in all. The table is on the host. */
    static BlockLayout of(List<MatrixBlock> blocks) {
        int height = nodeSize(blocks.stream().map(block -> block.out().map()).toList());
        int width = nodeSize(blocks.stream().map(block -> block.in().map()).toList());
        List<ToIntFunction<MatrixBlock>> quantities = List.of(
                block -> (int) block.elements() * block.rows() * (block.out().components() / height),
                block -> (int) block.elements() * block.columns() * (block.in().components() / width),
                block -> (int) block.entries(),
                MatrixBlock::rows,
                MatrixBlock::columns,
                block -> block.out().components(),
                block -> block.in().components());
        int count = blocks.size();
        int[] table = new int[quantities.size() * (count + 1)];
        for (int quantity = 0; quantity < quantities.size(); quantity++) {
            for (int block = 0, at = quantity * (count + 1); block < count; block++, at++) {
                int value = quantities.get(quantity).applyAsInt(blocks.get(block));
                if (quantity <= FIRST_ENTRY) {
                    table[at + 1] = table[at] + value;
                } else {
                    table[at] = value;
                }
            }
        }
        return new BlockLayout(count, height, width, Ints.of(table));
    }

    private static int nodeSize(List<ElementMap> maps) {
        int size = maps.isEmpty() ? 1 : maps.getFirst().components();
        for (ElementMap map : maps) {
            if (!(map instanceof ElementMap.Offsets offsets
                    && map.components() == size
                    && map.length() % size == 0
                    && offsets.componentStride() == 1
                    && offsets.offsets().hasFactor(size))) {
                return 1;
            }
        }
        return size;
    }

    BlockLayout placedIn(Loops loops) {
        return new BlockLayout(count, height, width, loops.place(table));
    }

    private int get(int quantity, int block) {
        return table.get(quantity * (count + 1) + block);
    }

    int firstUse(int block) {
        return get(FIRST_USE, block);
    }

    /** Where a block starts in the list of the elements' node columns. */
    int firstColumn(int block) {
        return get(FIRST_COLUMN, block);
    }

    int blockOfUse(int use) {
        return table.lowerBound(1, count, use + 1) - 1;
    }

    /** The node rows of one element. */
    int rowsEach(int block) {
        return get(OUT_NODES, block) * (height == 1 ? get(OUT_COMPONENTS, block) : 1);
    }

    /** The node columns of one element. */
    int columnsEach(int block) {
        return inNodes(block) * (width == 1 ? get(IN_COMPONENTS, block) : 1);
    }

    int inNodes(int block) {
        return get(IN_NODES, block);
    }

    /** Where the node columns of a use's element start in their list. */
    int columnsOf(int block, int use) {
        return firstColumn(block) + (use - firstUse(block)) / rowsEach(block) * columnsEach(block);
    }

    /** Where a use's first entry stands in coordinate order. */
    int entryOf(int block, int use) {
        int element = (use - firstUse(block)) / rowsEach(block);
        int row = use - firstUse(block) - element * rowsEach(block);
        return get(FIRST_ENTRY, block) + element * get(IN_COMPONENTS, block) * inStride(block) + row * inNodes(block);
    }

    /** The distance in coordinate order from one input component to the next. */
    int inStride(int block) {
        return get(OUT_COMPONENTS, block) * get(OUT_NODES, block) * inNodes(block);
    }

    /** On the host, the {@link EntrySums#runs} of the blocks. */
    Ints runs() {
        int[] runs = new int[3 * count];
        for (int block = 0; block < count; block++) {
            runs[block] = get(FIRST_ENTRY, block);
            runs[count + block] = get(OUT_NODES, block) * inNodes(block);
            runs[2 * count + block] = inStride(block);
        }
        return Ints.of(runs);
    }
}
