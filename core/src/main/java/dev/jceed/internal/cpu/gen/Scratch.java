package dev.jceed.internal.cpu.gen;

import dev.jceed.internal.cpu.bytecode.Pointwise.Fixed;
import dev.jceed.internal.cpu.bytecode.Pointwise.Place;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Lays out the memory that one thread needs for a batch, and keeps it small, since it should stay in the cache. */
final class Scratch {
    /**
     * Some rows of packs, such as one for each component.
     *
     * @param stride the bytes from one row to the next
     * @param local whether a row holds the points of one slab, rather than those of the whole element
     */
    record Block(long offset, int rows, long stride, boolean local) {
        long row(int row) {
            return offset + row * stride;
        }

        List<Place> places() {
            return IntStream.range(0, rows)
                    .<Place>mapToObj(row -> new Fixed(local, row(row)))
                    .toList();
        }
    }

    final long pack;
    private final boolean inPlace;
    private final List<Block> inputs = new ArrayList<>();
    private final Map<String, Block> temporaries = new HashMap<>();
    private long bytes;
    private int streams;

    /** With {@code inPlace}, the physics may write its outputs over its inputs. */
    Scratch(long pack, boolean inPlace) {
        this.pack = pack;
        this.inPlace = inPlace;
    }

    /** A block that nothing else uses. */
    Block reserve(int rows, long packs) {
        return reserve(rows, packs, false);
    }

    /** A block for what the physics reads or writes. All inputs come before the first output. */
    Block field(boolean output, int rows, long packs, boolean local) {
        for (int i = 0; output && inPlace && i < inputs.size(); i++) {
            Block input = inputs.get(i);
            if (input.rows == rows && input.stride == stride(packs) && input.local == local) {
                return inputs.remove(i);
            }
        }
        Block block = reserve(rows, packs, local);
        if (!output) {
            inputs.add(block);
        }
        return block;
    }

    /** A block whose values last only until the next use of a block with the same role. */
    Block temporary(String role, int rows, long packs) {
        Block block = temporaries.get(role);
        if (block == null || block.rows < rows || block.stride < stride(packs)) {
            block = reserve(rows, packs);
            temporaries.put(role, block);
        }
        return block;
    }

    /** Returns the first of some places in {@link Batch#streams}. */
    int addStreams(int count) {
        streams += count;
        return streams - count;
    }

    int streams() {
        return streams;
    }

    /** In whole cache lines and with one to spare, so that no two threads touch the same. */
    long bytes() {
        return (bytes + 127) / 64 * 64;
    }

    private Block reserve(int rows, long packs, boolean local) {
        Block block = new Block(bytes, rows, stride(packs), local);
        bytes = Math.addExact(bytes, Math.multiplyExact(rows, block.stride));
        return block;
    }

    /** An odd number of packs, or the rows would compete for one set of the cache. */
    private long stride(long packs) {
        return (packs | 1) * pack;
    }
}
