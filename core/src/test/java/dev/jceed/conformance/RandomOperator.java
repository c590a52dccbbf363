package dev.jceed.conformance;

import static dev.jceed.conformance.Problem.U;
import static dev.jceed.conformance.Problem.V;

import dev.jceed.Basis;
import dev.jceed.Eval;
import dev.jceed.Quadrature;
import dev.jceed.conformance.Layout.Kind;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * The shape of an operator with {@link RoughLaw} as its physics. The seed decides the rest: the law, the restrictions,
 * which spaces are passive, and the fields with no basis.
 */
record RandomOperator(
        long seed, int dimension, Quadrature quadrature, int elements, List<Space> inputs, List<Space> outputs) {
    private static final List<Kind> KINDS = List.of(Kind.values());

    /** A basis, and the fields that go through it and one restriction. */
    record Space(int degree, int components, List<Eval> evals) {
        @Override
        public String toString() {
            return components + " of degree " + degree + " " + evals;
        }
    }

    static Space space(int degree, int components, Eval... evals) {
        return new Space(degree, components, List.of(evals));
    }

    /** Draws the shape too, small enough for the shared memory of any device. */
    static RandomOperator drawn(long seed) {
        Random random = new Random(seed * 0x9E3779B97F4A7C15L);
        int dimension = 1 + random.nextInt(3);
        int side = dimension == 3 ? 6 : 11;
        int points = 1 + random.nextInt(side);
        Quadrature rule =
                points > 1 && random.nextBoolean() ? Quadrature.gaussLobatto(points) : Quadrature.gauss(points);
        int elements = 1 + random.nextInt(300 / (dimension * dimension));
        return new RandomOperator(
                seed, dimension, rule, elements, draw(random, side, points), draw(random, side, points));
    }

    private static List<Space> draw(Random random, int side, int points) {
        return Stream.generate(() -> {
                    int degree = List.of(1, points - 1, random.nextInt(side), random.nextInt(side))
                            .get(random.nextInt(4));
                    int components = 1 + random.nextInt(3);
                    // The gradient of a constant is zero, so alone it would leave nothing to compare.
                    return switch (random.nextInt(degree == 0 ? 2 : 3)) {
                        case 0 -> space(degree, components, Eval.INTERP);
                        case 1 -> space(degree, components, Eval.GRAD, Eval.INTERP);
                        default -> space(degree, components, Eval.GRAD);
                    };
                })
                .limit(1 + random.nextInt(2))
                .toList();
    }

    Problem problem() {
        Random random = new Random(~seed * 0x9E3779B97F4A7C15L);
        Problem problem = new Problem(RoughLaw.seeded(seed));
        Basis any = Basis.lagrange(dimension, 1, quadrature);
        connect(random, inputs, U, problem::reads);
        problem.reads("data", layout(random, any.pointCount(), 1 + random.nextInt(2)));
        if (random.nextBoolean()) {
            problem.weights(any);
        }
        connect(random, outputs, V, problem::writes);
        if (random.nextBoolean()) {
            problem.writes("state", layout(random, any.pointCount(), 1 + random.nextInt(2)));
        }
        return random.nextBoolean() ? problem.withLawAsParameters() : problem;
    }

    private interface Side {
        void add(String vector, Layout layout, Basis basis, Eval... evals);
    }

    /** The first space is active. Each other one shares its vector or is passive. */
    private void connect(Random random, List<Space> spaces, String active, Side side) {
        Layout first = null;
        for (int i = 0; i < spaces.size(); i++) {
            Space space = spaces.get(i);
            Basis basis = Basis.lagrange(dimension, space.degree, quadrature);
            boolean shares = first != null
                    && first.kind() != Kind.POINT_DATA
                    && first.length() >= space.components
                    && random.nextBoolean();
            Layout layout = shares
                    ? Layout.within(random, first.length(), elements, basis.nodeCount(), space.components)
                    : layout(random, basis.nodeCount(), space.components);
            side.add(first == null || shares ? active : active + i, layout, basis, space.evals.toArray(Eval[]::new));
            first = first == null ? layout : first;
        }
    }

    private Layout layout(Random random, int nodes, int components) {
        return Layout.random(random, KINDS.get(random.nextInt(KINDS.size())), elements, nodes, components);
    }

    @Override
    public String toString() {
        return "#" + seed + ": " + dimension + "D on " + quadrature + ", " + inputs + " to " + outputs;
    }
}
