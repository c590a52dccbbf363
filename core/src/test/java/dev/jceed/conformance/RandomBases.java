package dev.jceed.conformance;

import dev.jceed.Basis;
import dev.jceed.Quadrature;
import java.util.Random;

/** Bases from random tables, which have no symmetry and belong to no polynomials. */
final class RandomBases {
    private RandomBases() {}

    static Quadrature rule(Random random, int dimension, int points) {
        return Quadrature.of(
                dimension, random.doubles((long) dimension * points, -1, 1).toArray(), Numbers.random(random, points));
    }

    /** Its tables become a part of fused kernels, so tests that share a kernel need the same seed. */
    static Basis tensor(Random random, int dimension, int nodes1d, int points1d) {
        return Basis.tensor(
                dimension,
                rule(random, 1, points1d),
                table(random, 1, points1d, nodes1d),
                table(random, 1, points1d, nodes1d));
    }

    static Basis h1(Random random, int dimension, int nodes, int points) {
        return Basis.h1(
                rule(random, dimension, points),
                table(random, 1, points, nodes),
                table(random, dimension, points, nodes));
    }

    static Basis hdiv(Random random, int dimension, int nodes, int points) {
        return Basis.hdiv(
                rule(random, dimension, points),
                table(random, dimension, points, nodes),
                table(random, 1, points, nodes));
    }

    static Basis hcurl(Random random, int dimension, int nodes, int points) {
        return Basis.hcurl(
                rule(random, dimension, points),
                table(random, dimension, points, nodes),
                table(random, dimension == 3 ? 3 : 1, points, nodes));
    }

    static double[] table(Random random, int directions, int points, int nodes) {
        return Numbers.random(random, (long) directions * points * nodes);
    }
}
