package dev.jceed.internal.fem.mesh;

import java.util.Arrays;

/** Union-find over the numbers from 0. A set is known by its lowest member. */
public final class DisjointSets {
    private final int[] parents;

    public DisjointSets(int count) {
        parents = new int[count];
        Arrays.setAll(parents, member -> member);
    }

    public int find(int member) {
        int at = member;
        while (parents[at] != at) {
            parents[at] = parents[parents[at]];
            at = parents[at];
        }
        return at;
    }

    public void union(int a, int b) {
        int first = find(a);
        int second = find(b);
        parents[Math.max(first, second)] = Math.min(first, second);
    }
}
