package dev.jceed.fem;

import static java.util.Objects.requireNonNull;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.internal.fem.solver.Workspace;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * One V-cycle from a zero guess, as a preconditioner. It is symmetric if the smoothers and the coarsest solver are, and
 * each restriction is the transpose of its prolongation. It owns only its vectors, and is for one thread at a time.
 */
public final class Multigrid implements LinearMap, AutoCloseable {
    /**
     * Any level but the coarsest.
     *
     * @param length that of its vectors
     * @param smoother runs once before the coarse correction and once after
     * @param restriction takes a residual to the next coarser level
     * @param prolongation brings a correction from there
     */
    public record Level(
            long length, LinearMap matrix, Smoother smoother, LinearMap restriction, LinearMap prolongation) {
        /** Refuses a null. */
        public Level {
            requireNonNull(matrix, "matrix");
            requireNonNull(smoother, "smoother");
            requireNonNull(restriction, "restriction");
            requireNonNull(prolongation, "prolongation");
        }
    }

    /** A level with the vectors of its coarse correction, and the number of cycles that make that. */
    private record Stage(Level level, CeedVector work, CeedVector coarseB, CeedVector coarseX, int visits) {}

    private final Workspace space;
    private final long length;
    private final List<Stage> stages = new ArrayList<>();
    private final LinearMap coarsest;

    /** @param visits for each level, the cycles that the one under it gets: 2 as in a W-cycle, or 1 */
    Multigrid(Workspace space, List<Level> levels, long coarsestLength, LinearMap coarsest, IntUnaryOperator visits) {
        this.space = space;
        this.coarsest = requireNonNull(coarsest, "coarsest");
        length = levels.isEmpty() ? coarsestLength : levels.getFirst().length();
        for (int i = 0; i < levels.size(); i++) {
            Level level = levels.get(i);
            long below = i + 1 < levels.size() ? levels.get(i + 1).length() : coarsestLength;
            stages.add(new Stage(
                    level,
                    space.vector(level.length()),
                    space.vector(below),
                    space.vector(below),
                    visits.applyAsInt(i)));
        }
    }

    /**
     * Allocates the cycle's vectors.
     *
     * @param levels the finest first; there may be none
     * @param coarsest an approximate inverse on the level under the last, such as an {@link AlgebraicMultigrid}
     */
    public static Multigrid of(Ceed ceed, List<Level> levels, long coarsestLength, LinearMap coarsest) {
        return of(ceed, levels, coarsestLength, coarsest, Arena.global());
    }

    /** As {@link #of(Ceed, List, long, LinearMap)}, to be closed with the arena. */
    public static Multigrid of(Ceed ceed, List<Level> levels, long coarsestLength, LinearMap coarsest, Arena arena) {
        return Workspace.build(
                "the multigrid cycle",
                ceed,
                arena,
                space -> new Multigrid(space, levels, coarsestLength, coarsest, _ -> 1));
    }

    @Override
    public void apply(CeedVector b, CeedVector x) {
        space.checkCall(length, b, x);
        cycle(0, b, x, 1);
    }

    void cycle(int depth, CeedVector b, CeedVector x, int visits) {
        if (depth == stages.size()) {
            coarsest.apply(b, x);
            return;
        }
        Stage stage = stages.get(depth);
        stage.level().smoother().apply(b, x);
        correct(depth, b, x);
        for (int visit = 1; visit < visits; visit++) {
            stage.level().smoother().improve(b, x);
            correct(depth, b, x);
        }
    }

    /** The part of a cycle that follows its first smoothing. */
    private void correct(int depth, CeedVector b, CeedVector x) {
        Stage stage = stages.get(depth);
        Level level = stage.level();
        CeedVector work = stage.work();
        level.matrix().apply(x, work);
        work.axpby(1, b, -1);
        level.restriction().apply(work, stage.coarseB());
        cycle(depth + 1, stage.coarseB(), stage.coarseX(), stage.visits());
        level.prolongation().apply(stage.coarseX(), work);
        x.axpy(1, work);
        level.smoother().improve(b, x);
    }

    /** Frees its vectors. */
    @Override
    public void close() {
        space.close();
    }

    @Override
    public String toString() {
        return space.toString();
    }
}
