package dev.jceed.internal.model;

import dev.jceed.internal.loop.Ints;
import dev.jceed.internal.loop.Workers;
import java.util.Arrays;

/** The first and the last element that reach each page of a vector, which is a run of {@link #PAGE} entries. */
public final class PageUse {
    public static final int PAGE = 256;

    private final int[] first;
    private final int[] last;

    private PageUse(int pages) {
        first = new int[pages];
        last = new int[pages];
        Arrays.fill(first, Integer.MAX_VALUE);
        Arrays.fill(last, -1);
    }

    /** Each pass meets a page's extreme element first, so that few of its atomic minima write. */
    static PageUse of(NodeTable table, int nodes) {
        int[] offsets = table.array();
        PageUse use = new PageUse(Math.max(0, table.end() - 1) / PAGE + 1);
        Ints first = Ints.of(use.first);
        Ints complementOfLast = Ints.of(new int[use.pages()]);
        Workers.COMMON.share(offsets.length / nodes, offsets.length, (from, to) -> {
            for (int e = (int) from; e < to; e++) {
                lowerPages(first, offsets, e * nodes, nodes, e);
            }
            for (int e = (int) to - 1; e >= from; e--) {
                lowerPages(complementOfLast, offsets, e * nodes, nodes, ~e);
            }
        });
        Arrays.setAll(use.last, page -> ~complementOfLast.get(page));
        return use;
    }

    private static void lowerPages(Ints pages, int[] offsets, int start, int nodes, int value) {
        for (int i = start; i < start + nodes; i++) {
            pages.lowerTo(offsets[i] / PAGE, value);
        }
    }

    /** The use of a map's vector by all components. A page may get elements that reach only its neighbour. */
    public static PageUse of(ElementMap.Offsets map) {
        PageUse one = map.offsets().pageUse(map.nodes());
        PageUse all = new PageUse((int) Math.ceilDiv(map.length(), PAGE));
        for (int c = 0; c < map.components(); c++) {
            long shift = (long) c * map.componentStride();
            for (int page = 0; page < one.pages(); page++) {
                long end = Math.min(all.pages(), page + Math.ceilDiv(shift, PAGE) + 1);
                for (long reached = page + shift / PAGE; reached < end; reached++) {
                    all.add((int) reached, one.first[page], one.last[page]);
                }
            }
        }
        return all;
    }

    private void add(int page, int from, int to) {
        first[page] = Math.min(first[page], from);
        last[page] = Math.max(last[page], to);
    }

    public int pages() {
        return first.length;
    }

    public boolean isReached(int page) {
        return last[page] >= 0;
    }

    public int first(int page) {
        return first[page];
    }

    public int last(int page) {
        return last[page];
    }
}
