package dev.jceed.fem;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.within;

import dev.jceed.Ceed;
import dev.jceed.Usage;
import dev.jceed.fem.LinearProblem.Preconditioner;
import dev.jceed.internal.fem.ranks.Collectives;
import dev.jceed.internal.fem.ranks.Communicator;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An interrupt ends long work at once, keeps the thread's flag, and leaves nothing behind. */
class InterruptTest {
    @AutoClose
    private static final Ceed CEED = Ceed.open("/cpu/self");

    private final List<Integer> seen = new ArrayList<>();

    /** Interrupts its own thread in the third iteration. */
    private final Solver.Monitor third = (iteration, _) -> {
        seen.add(iteration);
        if (iteration == 3) {
            Thread.currentThread().interrupt();
        }
    };

    private static void assertCancelled(ThrowingCallable work) {
        Usage before = CEED.usage();
        Throwable thrown = catchThrowable(work);

        assertThat(Thread.interrupted()).as("the flag").isTrue();
        assertThat(thrown).isInstanceOf(CancellationException.class).hasMessageContaining("its thread was interrupted");
        assertThat(CEED.usage().bytes()).isEqualTo(before.bytes());
    }

    private static LinearProblem heat(Collectives ranks) {
        return Poisson.on(Mesh.box(ranks, CellShape.QUADRILATERAL, 24, 20), 1)
                .source((x, y, _) -> x - 2 * y)
                .fix("xmin", 0)
                .problem()
                .tolerance(1e-12);
    }

    @Test
    void aKrylovMethodAndTheEigensolverEndInTheNextIteration() {
        Random random = new Random(4);
        Eigenproblem pairs =
                EigenproblemTest.problem(CEED, HostMatrix.random(random, 80, 0), HostMatrix.random(random, 80, 0));

        assertCancelled(() -> heat(Collectives.ALONE).monitor(third).solve(CEED));
        assertCancelled(
                () -> heat(Collectives.ALONE).unsymmetric().monitor(third).solve(CEED));
        assertCancelled(() -> pairs.monitor(third).lowest(2));

        assertThat(seen).containsExactly(0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3);
    }

    @Test
    void theSetUpOfMultigridEnds() {
        HostMatrix matrix = HostMatrix.random(new Random(6), 400, 0);
        try (Arena arena = Arena.ofConfined()) {
            var values = CEED.vector(matrix.values(), arena);
            Thread.currentThread().interrupt();
            assertCancelled(
                    () -> AlgebraicMultigrid.builder(CEED, matrix.pattern()).build(values));
        }
    }

    @Test
    @Tag("extended")
    void aStepIsNotCutButStaysUndoneAndCanBeTakenLater() {
        Analysis analysis = Specimens.bracket(Specimens.NEO_HOOKEAN).quasistatic(2);
        double expected = analysis.solve(CEED).strainEnergy();
        analysis.monitor(new Analysis.Monitor() {
            @Override
            public void iteration(double time, int iteration, double residual, int linearIterations) {
                if (time == 1 && seen.isEmpty()) {
                    third.iteration(3, residual);
                }
            }

            @Override
            public void cut(double time, String cause) {
                throw new AssertionError(cause);
            }
        });

        try (Simulation run = analysis.start(CEED)) {
            run.advance();
            assertCancelled(run::advance);
            assertThat(run.state().step()).isEqualTo(1);
            assertThat(run.advance().strainEnergy()).isCloseTo(expected, within(1e-10 * expected));
        }
    }

    @Test
    void anInterruptedRunCanStillBeSavedAndAnInterruptedResumeDoesNotBlameTheFile(@TempDir Path folder)
            throws IOException {
        Analysis analysis = Specimens.bracket(Material.linear(1000, 0.3)).quasistatic(2);
        Path checkpoint = folder.resolve("run.ckpt");
        Path index = folder.resolve("run.pvd");
        VtuSeries series = VtuSeries.start(index);
        double[] saved;
        try (Simulation run = analysis.start(CEED)) {
            series.add(0, run.state().vtu());
            saved = run.advance().displacement().values();
            Thread.currentThread().interrupt();
            assertThat(catchThrowable(run::advance)).isInstanceOf(CancellationException.class);

            series.add(0.5, run.state().vtu());
            run.checkpoint(checkpoint);
            assertCancelled(() -> analysis.resume(CEED, checkpoint));
        } finally {
            Thread.interrupted();
        }

        assertThat(VtuSeries.resume(index, 1).times()).containsExactly(0.0, 0.5);
        try (Simulation run = analysis.resume(CEED, checkpoint)) {
            assertThat(run.state().displacement().values()).isEqualTo(saved);
        }
    }

    @Test
    void materialPointsStayAtTheirLastStep() {
        BoxGrid grid = BoxGrid.of(new double[] {0, 0, 0}, new double[] {1, 1, 1}, 4, 4, 4);
        PointBody block = PointBody.filling(grid, 2, Specimens.NEO_HOOKEAN, (x, y, z) -> x < 0.5 && y < 0.5 && z > 0.5);
        try (MaterialPoints points =
                MaterialPoints.on(grid).add(block).gravity(0.1, 0.2, -1).build(CEED)) {
            points.step(0.01);
            Thread.currentThread().interrupt();

            assertCancelled(() -> points.advance(0.1));
            assertThat(points.steps()).isEqualTo(1);
        }
    }

    @Test
    void anInterruptOnOneRankEndsTheSetUpOrTheSolveOnAll() {
        ThreadRanks.run(3, (threads, ceed) -> {
            Collectives ranks = new Collectives(new Uninterruptible(threads.wire()));
            for (boolean early : new boolean[] {true, false}) {
                LinearProblem problem =
                        heat(ranks).preconditioner(early ? Preconditioner.MULTIGRID : Preconditioner.JACOBI);
                if (ranks.rank() == 1 && early) {
                    Thread.currentThread().interrupt();
                } else if (ranks.rank() == 1) {
                    problem.monitor(third);
                }
                Throwable thrown = catchThrowable(() -> problem.solve(ceed));

                assertThat(Thread.interrupted()).isEqualTo(ranks.rank() == 1);
                assertThat(thrown).isInstanceOf(CancellationException.class);
            }
            return heat(ranks).solve(ceed);
        });

        assertThat(seen).containsExactly(0, 1, 2, 3);
    }

    /** Waits through an interrupt, as MPI does. */
    private record Uninterruptible(Communicator wire) implements Communicator {
        private static <T> T waiting(Supplier<T> call) {
            boolean interrupted = Thread.interrupted();
            T result = call.get();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
            return result;
        }

        @Override
        public int rank() {
            return wire.rank();
        }

        @Override
        public int size() {
            return wire.size();
        }

        @Override
        public void reduce(Reduction how, double[] values) {
            waiting(() -> {
                wire.reduce(how, values);
                return values;
            });
        }

        @Override
        public long[] allToAll(long[] values) {
            return waiting(() -> wire.allToAll(values));
        }

        @Override
        public Exchange start(List<Message> sends, List<Message> receives) {
            Exchange exchange = wire.start(sends, receives);
            return () -> waiting(() -> {
                exchange.finish();
                return exchange;
            });
        }
    }
}
