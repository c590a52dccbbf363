package dev.jceed.fem;

import dev.jceed.CeedVector;
import dev.jceed.CompressedPattern;
import dev.jceed.SparseMatrix;
import dev.jceed.internal.fem.amg.Aggregation;
import dev.jceed.internal.fem.amg.BlockMatrix;
import dev.jceed.internal.fem.amg.Modes;
import dev.jceed.internal.fem.solver.Dense;
import dev.jceed.internal.fem.solver.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The levels of an {@link AlgebraicMultigrid} on the device, and the way that new values take down through them. */
final class Hierarchy {
    record Options(double threshold, int degree, int coarsestSize) {}

    /** A matrix on the device, with values of its own. */
    private record Uploaded(SparseMatrix matrix, CeedVector values) implements LinearMap {
        @Override
        public void apply(CeedVector input, CeedVector output) {
            matrix.apply(input, output);
        }
    }

    private record Smoothed(Uploaded matrix, CeedVector diagonal, Jacobi jacobi, Chebyshev smoother) {
        void update(BlockMatrix values) {
            matrix.values.copyFrom(values.values());
            diagonal.copyFrom(values.diagonal());
            jacobi.update(diagonal);
            smoother.update();
        }
    }

    private record Step(Smoothed level, Aggregation aggregation, Uploaded restriction, Uploaded prolongation) {}

    /** The last level's solver, and how it takes new values. */
    private record Coarsest(LinearMap solver, Consumer<BlockMatrix> update) {}

    /** A second visit keeps the iterations from growing with the levels, and costs little on one this much smaller. */
    private static final double CHEAP = 6;

    final Multigrid cycle;
    final List<AlgebraicMultigrid.Size> sizes = new ArrayList<>();

    private final Workspace space;
    private final Options options;
    private final List<Step> steps = new ArrayList<>();
    private final Coarsest coarsest;

    Hierarchy(Workspace space, BlockMatrix finest, Modes modes, Options options) {
        this.space = space;
        this.options = options;
        coarsest = descend(finest, modes);
        List<Multigrid.Level> levels = steps.stream()
                .map(step -> new Multigrid.Level(
                        step.level.diagonal.length(),
                        step.level.matrix,
                        step.level.smoother,
                        step.restriction,
                        step.prolongation))
                .toList();
        cycle = new Multigrid(space, levels, sizes.getLast().rows(), coarsest.solver, CHEAP);
    }

    /** Each level has at most half the nodes of the one before, so this ends. */
    private Coarsest descend(BlockMatrix matrix, Modes modes) {
        int length = matrix.length();
        sizes.add(new AlgebraicMultigrid.Size(length, matrix.values().length));
        if (length <= options.coarsestSize) {
            Uploaded inverse = upload(densePattern(length), Dense.inverse(matrix.dense(), length));
            return new Coarsest(inverse, values -> inverse.values.copyFrom(Dense.inverse(values.dense(), length)));
        }
        Smoothed level = smoothed(matrix);
        Aggregation aggregation = new Aggregation(matrix, modes, options.threshold);
        if (aggregation.isEmpty()) {
            return new Coarsest(level.smoother, level::update);
        }
        Aggregation.Products products = aggregation.products(matrix, level.smoother.largestEigenvalue());
        steps.add(new Step(level, aggregation, upload(products.restriction()), upload(products.prolongation())));
        return descend(products.coarse(), aggregation.coarseModes());
    }

    void update(BlockMatrix finest) {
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

    private Smoothed smoothed(BlockMatrix values) {
        Uploaded matrix = upload(values);
        CeedVector diagonal = space.vector(values.length());
        diagonal.copyFrom(values.diagonal());
        Jacobi jacobi = Jacobi.of(space.ceed(), diagonal, space.arena());
        space.onClose(jacobi::close);
        Chebyshev smoother = Chebyshev.builder(space.ceed(), values.length(), matrix, jacobi)
                .degree(options.degree)
                .build(space.arena());
        space.onClose(smoother::close);
        return new Smoothed(matrix, diagonal, jacobi, smoother);
    }

    private Uploaded upload(BlockMatrix matrix) {
        return upload(matrix.plainPattern(), matrix.values());
    }

    private Uploaded upload(CompressedPattern pattern, double[] entries) {
        CeedVector values = space.vector(entries.length);
        values.copyFrom(entries);
        SparseMatrix matrix = space.ceed().matrix(pattern, values, space.arena());
        space.onClose(matrix::close);
        return new Uploaded(matrix, values);
    }

    private static CompressedPattern densePattern(int length) {
        return CompressedPattern.of(
                IntStream.rangeClosed(0, length).map(row -> row * length).toArray(),
                IntStream.range(0, length * length).map(k -> k % length).toArray(),
                length);
    }
}
