package dev.jceed.internal.gpu.source;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * An element's tiles in shared memory, each a square or cube that holds one component. The stages say which lines they
 * walk, and the padding is then chosen so that those walks meet the fewest bank conflicts.
 */
final class Tiles {
    /** Shared memory serves this many doubles at once, to as many neighbouring threads. */
    private static final int BANKS = 16;

    private static final String[] STRIDES = {"1", "ROW", "PLANE"};

    /** The strides, in doubles, between rows, planes, tiles and elements. */
    record Layout(int row, int plane, int tile, int element) {}

    private final int dimension;
    private final int side;
    private final int rows;
    private final Map<Lines, Integer> walks = new LinkedHashMap<>();
    private int forInputs;
    private int forOutputs;

    /** Along y a tile holds only {@code rows} points, since that direction is contracted on the way in and out. */
    Tiles(int dimension, int side, int rows) {
        this.rows = rows;
        this.dimension = dimension;
        this.side = side;
    }

    /**
     * Sets tiles aside, and returns the number of the first. Outputs reuse the inputs' tiles: around the physics each
     * thread keeps to its own column, and reads a point before it writes it.
     */
    int reserve(boolean output, int count) {
        if (output) {
            forOutputs += count;
            return forOutputs - count;
        }
        forInputs += count;
        return forInputs - count;
    }

    int count() {
        return Math.max(forInputs, forOutputs);
    }

    /** The start and the step of the thread's line in the tile {@code first + c}, for a stage that walks it so often. */
    String line(int first, Lines lines, int times) {
        walks.merge(lines, times, Integer::sum);
        return Code.fill(
                "tiles + ($ + c) * TILE + $, $", first, lines.start(d -> STRIDES[d]), STRIDES[lines.direction()]);
    }

    /** Entry {@code k} of the thread's line in a tile. */
    String entry(String tile, Lines lines) {
        walks.merge(lines, 1, Integer::sum);
        return new Node(lines.start(d -> STRIDES[d]), "k * " + STRIDES[lines.direction()])
                .in("tiles", tile + " * TILE + ");
    }

    /** The bytes of one element with no padding. */
    long leastBytes() {
        return (long) count() * layout(0, 0, 0).tile * Double.BYTES;
    }

    /** The padding with the fewest conflicts for a block of so many elements, within so many bytes. */
    Layout pad(int elements, int threadsPerElement, int mostBytes) {
        Layout best = layout(0, 0, 0);
        long least = Long.MAX_VALUE;
        for (int row = 0; row < 3; row++) {
            for (int plane = 0; plane < (dimension == 3 ? BANKS : 1); plane++) {
                for (int element = 0; element < (elements > 1 ? BANKS : 1); element++) {
                    Layout layout = layout(row, plane, element);
                    if ((long) layout.element * elements * Double.BYTES > mostBytes) {
                        break;
                    }
                    long cost = passes(layout, elements, threadsPerElement);
                    if (cost < least || (cost == least && layout.element < best.element)) {
                        least = cost;
                        best = layout;
                    }
                }
            }
        }
        return best;
    }

    private Layout layout(int rowPadding, int planePadding, int elementPadding) {
        int row = side + rowPadding;
        int plane = row * rows + planePadding;
        int tile = dimension == 3 ? plane * side : plane;
        return new Layout(row, plane, tile, tile * count() + elementPadding);
    }

    /** How often shared memory is asked when every walk takes one step. */
    private long passes(Layout layout, int elements, int threadsPerElement) {
        int[] strides = {1, layout.row, layout.plane};
        int[] load = new int[BANKS];
        int threads = elements * threadsPerElement;
        long passes = 0;
        for (Map.Entry<Lines, Integer> walk : walks.entrySet()) {
            Lines lines = walk.getKey();
            int[] starts = new int[lines.count()];
            Arrays.setAll(starts, line -> lines.start(line, strides));
            for (int group = 0; group < threads; group += BANKS) {
                Arrays.fill(load, 0);
                int worst = 0;
                for (int thread = group; thread < Math.min(threads, group + BANKS); thread++) {
                    int line = thread % threadsPerElement;
                    if (line < starts.length) {
                        int bank = (thread / threadsPerElement * layout.element + starts[line]) % BANKS;
                        worst = Math.max(worst, ++load[bank]);
                    }
                }
                passes += (long) worst * walk.getValue();
            }
        }
        return passes;
    }
}
