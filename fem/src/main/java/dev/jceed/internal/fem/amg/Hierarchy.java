package dev.jceed.internal.fem.amg;

import dev.jceed.CeedVector;
import dev.jceed.CompressedPattern;
import dev.jceed.SparseMatrix;
import dev.jceed.fem.AlgebraicMultigrid;
import dev.jceed.fem.Chebyshev;
import dev.jceed.fem.Jacobi;
import dev.jceed.fem.LinearMap;
import dev.jceed.fem.Multigrid;
import dev.jceed.internal.fem.ranks.Collectives;
import dev.jceed.internal.fem.ranks.SharedEntries;
import dev.jceed.internal.fem.solver.Dense;
import dev.jceed.internal.fem.solver.HaloExchange;
import dev.jceed.internal.fem.solver.MultigridCycle;
import dev.jceed.internal.fem.solver.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The levels of an {@link AlgebraicMultigrid} on the device, and their update when the matrix's values change. */
public final class Hierarchy {
    /**
     * How the levels are made.
     *
     * @param halos makes the exchange for a level's vectors
     */
    public record Options(
            double threshold, int degree, int coarsestSize, Function<NodeDistribution, HaloExchange> halos) {}

    /** A matrix on the device, with values of its own. */
    private record Uploaded(SparseMatrix matrix, CeedVector values) implements LinearMap {
        @Override
        public void apply(CeedVector input, CeedVector output) {
            matrix.apply(input, output);
        }
    }

    private record Smoothed(
            Uploaded matrix,
            NodeDistribution distribution,
            HaloExchange halo,
            CeedVector diagonal,
            Jacobi jacobi,
            Chebyshev smoother) {
        void update(BlockMatrix values) {
            matrix.values.copyFrom(values.values());
            diagonal.copyFrom(distribution.diagonal(values));
            jacobi.update(diagonal);
            smoother.update();
        }
    }

    private record Step(Smoothed level, Aggregation aggregation, Uploaded restriction, Uploaded prolongation) {}

    /** The last level's solver, how it takes new values, and whether it is positive semidefinite with the latest. */
    private record Coarsest(LinearMap solver, Consumer<BlockMatrix> update, BooleanSupplier semidefinite) {}

    /** A level that is this many times smaller is visited twice (W-cycle). That is cheap, and bounds the iteration count. */
    private static final double CHEAP = 6;

    /** A level with at most so many rows is replicated on every rank. */
    private static final int REPLICATED = 2000;

    public final MultigridCycle cycle;
    public final List<AlgebraicMultigrid.Size> sizes = new ArrayList<>();

    private final Workspace workspace;
    private final Options options;
    private final List<Step> steps = new ArrayList<>();
    private final Coarsest coarsest;

    public Hierarchy(
            Workspace workspace,
            BlockMatrix finest,
            NodeDistribution distribution,
            NearNullSpace modes,
            Options options) {
        this.workspace = workspace;
        this.options = options;
        coarsest = descend(finest, distribution, modes);
        List<Multigrid.Level> levels = new ArrayList<>();
        int coarsestLength = finest.length();
        for (Step step : steps) {
            NodeDistribution below = step.aggregation.coarseDistribution;
            coarsestLength = below.nodes().count() * below.size();
            levels.add(new Multigrid.Level(
                    step.level.diagonal.length(),
                    step.level.halo.summed(step.level.matrix),
                    step.level.smoother,
                    options.halos.apply(below).summed(step.restriction),
                    step.prolongation));
        }
        cycle = new MultigridCycle(workspace, levels, coarsestLength, coarsest.solver, level -> visits(level + 1));
    }

    private int visits(int level) {
        return level > 0 && sizes.get(level).rows() <= sizes.get(level - 1).rows() / CHEAP ? 2 : 1;
    }

    /** On one rank, each level has at most half the nodes of the one before, so this ends. On several, one that has more is replicated. */
    private Coarsest descend(BlockMatrix matrix, NodeDistribution distribution, NearNullSpace modes) {
        Collectives ranks = distribution.nodes().ranks();
        long rows = distribution.totalNodes() * distribution.size();
        boolean stalled = !steps.isEmpty()
                && 2 * distribution.totalNodes()
                        > steps.getLast().level.distribution.totalNodes();
        if (!ranks.isAlone() && (rows <= Math.max(REPLICATED, options.coarsestSize) || stalled)) {
            return replicated(matrix, distribution, modes);
        }
        sizes.add(new AlgebraicMultigrid.Size(rows, ranks.count(matrix.values().length)));
        if (rows <= options.coarsestSize) {
            return inverted(matrix);
        }
        Smoothed level = smoothed(matrix, distribution);
        Aggregation aggregation = new Aggregation(matrix, distribution, modes, options.threshold);
        if (aggregation.isEmpty()) {
            return new Coarsest(level.smoother, level::update, () -> true);
        }
        Aggregation.Products products = aggregation.products(matrix, level.smoother.largestEigenvalue());
        steps.add(new Step(level, aggregation, upload(products.restriction()), upload(products.prolongation())));
        return descend(products.coarse(), aggregation.coarseDistribution, aggregation.coarseModes);
    }

    private Coarsest inverted(BlockMatrix matrix) {
        int length = matrix.length();
        double[] latest = matrix.dense();
        Uploaded inverse = upload(densePattern(length), Dense.inverse(latest, length));
        Consumer<BlockMatrix> update = values -> {
            System.arraycopy(values.dense(), 0, latest, 0, latest.length);
            inverse.values.copyFrom(Dense.inverse(latest, length));
        };
        return new Coarsest(inverse, update, () -> Dense.isPositiveSemidefinite(latest, length));
    }

    /** Whether the last level's matrix has no negative eigenvalue, where that level is inverted. */
    public boolean isCoarsestSemidefinite() {
        return coarsest.semidefinite.getAsBoolean();
    }

    /** Every rank works through the remaining levels by itself. */
    private Coarsest replicated(BlockMatrix matrix, NodeDistribution distribution, NearNullSpace modes) {
        ReplicatedLevel replica = new ReplicatedLevel(matrix, distribution);
        BlockMatrix whole = replica.matrix(matrix);
        // This is part of a collective solver, so no rank may act on an interrupt by itself.
        HaloExchange everyone = options.halos.apply(distribution);
        Hierarchy rest = everyone.solving(() -> new Hierarchy(
                workspace,
                whole,
                new NodeDistribution(SharedEntries.alone(whole.length() / distribution.size()), distribution.size()),
                replica.modes(modes),
                options));
        sizes.addAll(rest.sizes);
        int visits = visits(steps.size());
        double[] own = new double[matrix.length()];
        double[] all = new double[whole.length()];
        CeedVector wholeB = workspace.vector(all.length);
        CeedVector wholeX = workspace.vector(all.length);
        LinearMap solver = (b, x) -> {
            b.copyTo(own);
            replica.join(own, all);
            wholeB.copyFrom(all);
            rest.cycle.apply(wholeB, wholeX, visits);
            wholeX.copyTo(all);
            replica.cut(all, own);
            x.copyFrom(own);
        };
        Consumer<BlockMatrix> update = values -> everyone.solving(() -> {
            rest.update(replica.matrix(values));
            return rest;
        });
        return new Coarsest(solver, update, rest::isCoarsestSemidefinite);
    }

    public void update(BlockMatrix finest) {
        BlockMatrix matrix = finest;
        for (Step step : steps) {
            step.level.update(matrix);
            Aggregation.Products products = step.aggregation.products(matrix, step.level.smoother.largestEigenvalue());
            step.restriction.values.copyFrom(products.restriction().values());
            step.prolongation.values.copyFrom(products.prolongation().values());
            matrix = products.coarse();
        }
        coarsest.update.accept(matrix);
    }

    private Smoothed smoothed(BlockMatrix values, NodeDistribution distribution) {
        HaloExchange halo = options.halos.apply(distribution);
        Uploaded matrix = upload(values);
        CeedVector diagonal = workspace.vector(distribution.diagonal(values));
        Jacobi jacobi = workspace.own(Jacobi.of(workspace.ceed(), diagonal, workspace.arena()));
        Chebyshev smoother =
                workspace.own(Chebyshev.builder(workspace.ceed(), halo.distribution(), halo.summed(matrix), jacobi)
                        .degree(options.degree)
                        .build(workspace.arena()));
        return new Smoothed(matrix, distribution, halo, diagonal, jacobi, smoother);
    }

    private Uploaded upload(BlockMatrix matrix) {
        return upload(matrix.pattern.plain(), matrix.values());
    }

    private Uploaded upload(CompressedPattern pattern, double[] entries) {
        CeedVector values = workspace.vector(entries);
        SparseMatrix matrix = workspace.own(workspace.ceed().matrix(pattern, values, workspace.arena()));
        return new Uploaded(matrix, values);
    }

    private static CompressedPattern densePattern(int length) {
        return CompressedPattern.of(
                IntStream.rangeClosed(0, length).map(row -> row * length).toArray(),
                IntStream.range(0, length * length).map(k -> k % length).toArray(),
                length);
    }
}
