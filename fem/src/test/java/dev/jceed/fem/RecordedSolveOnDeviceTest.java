package dev.jceed.fem;

import static dev.jceed.fem.HostMatrix.distance;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.OneTier;
import dev.jceed.testing.Platform;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Random;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/** A solver keeps its recording from one solve to the next, and must still follow all that changes between them. */
@OneTier
@Tag("extended")
@SuppressWarnings("NullAway.Init") // build sets the fields
class RecordedSolveOnDeviceTest {
    record Reaction(double rate) {}

    private final Random random = new Random(23);
    private final Space space =
            Space.scalar(Mesh.box(CellShape.QUADRILATERAL, 5, 4).mapped(x -> new double[] {x[0] + x[1] / 3, x[1]}), 2);
    private Runnable inThirdIteration = () -> {};
    private FormOperator form;
    private FormOperator jacobian;
    private PMultigrid multigrid;
    private Solver solver;
    private CeedVector b;
    private CeedVector x;

    @BeforeEach
    void build(Ceed ceed) {
        form = Form.on(space)
                .field("k", space, ceed.vector(positive()))
                .cells(new Reaction(2), (reaction, p) -> {
                    p.timesTest(0, reaction.rate() * p.value(0) * p.value(0) * p.value(0));
                    p.timesTestGradient(0, 0, p.value("k") * p.gradient(0, 0));
                    p.timesTestGradient(0, 1, p.value("k") * p.gradient(0, 1));
                })
                .build(ceed);
        jacobian = form.jacobian();
        jacobian.linearizeAt(ceed.vector(positive()));
        multigrid = PMultigrid.builder(jacobian, Dirichlet.on(space)).build();
        solver = Solver.conjugateGradients(ceed, space.length(), jacobian)
                .preconditioner(multigrid)
                .monitor((iteration, _) -> {
                    if (iteration == 3) {
                        inThirdIteration.run();
                    }
                })
                .build();
        b = ceed.vector(positive());
        x = ceed.vector(space.length());
        solver.solve(b, x);
    }

    private double[] positive() {
        return random.doubles(space.length(), 1, 2).toArray();
    }

    /** Compares four iterations, since a converged solve would hide a stale preconditioner. */
    @SuppressWarnings("UnnecessaryMethodReference") // the references hide that the maps are recordable
    private void assertIteratesAsAPlainSolver(Ceed ceed) {
        try (Solver plain = Solver.conjugateGradients(ceed, space.length(), jacobian::apply)
                        .preconditioner(multigrid::apply)
                        .build();
                CeedVector expected = ceed.vector(space.length())) {
            double residual = plain.iterate(b, expected, 4).residual();

            assertThat(solver.iterate(b, x, 4).residual() / residual).isBetween(1 - 1e-6, 1 + 1e-6);
            assertThat(distance(x.toArray(), expected.toArray())).isLessThan(1e-11);
        }
    }

    @BackendTest
    void itFollowsParametersFieldsLinearisationPointsAndUpdates(Ceed ceed) {
        Runnable[] changes = {() -> {}, () -> form.set("rate", 9.0), () -> form.bind("k", ceed.vector(positive()))};
        for (Runnable change : changes) {
            change.run();
            jacobian.linearizeAt(ceed.vector(positive()));
            assertIteratesAsAPlainSolver(ceed);
            multigrid.update();
            assertIteratesAsAPlainSolver(ceed);
        }
    }

    @BackendTest
    void itFollowsLoansOfBothVectors(Ceed ceed, Platform platform) {
        for (int loan = 0; loan < 2; loan++) {
            double[] rightSide = positive();
            double[] lent;
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment input = platform.lendable(arena, space.length());
                MemorySegment output = platform.lendable(arena, space.length());
                input.copyFrom(MemorySegment.ofArray(rightSide));
                try (var _ = b.borrowInput(input);
                        var _ = x.borrowOutput(output)) {
                    solver.iterate(b, x, 4);
                }
                lent = output.toArray(ValueLayout.JAVA_DOUBLE);
            }
            b.copyFrom(rightSide);

            assertIteratesAsAPlainSolver(ceed);
            assertThat(distance(lent, x.toArray())).isLessThan(1e-11);
        }
    }

    @BackendTest
    void itWorksAgainAfterAMonitorThatThrowsOrAnInterrupt(Ceed ceed) {
        inThirdIteration = () -> {
            throw new ArithmeticException("x has " + x.toArray().length + " entries");
        };
        assertThatThrownBy(() -> solver.solve(b, x)).isInstanceOf(ArithmeticException.class);
        inThirdIteration = Thread.currentThread()::interrupt;
        assertThatThrownBy(() -> solver.solve(b, x)).isInstanceOf(CancellationException.class);
        assertThat(Thread.interrupted()).isTrue();
        inThirdIteration = () -> {};

        assertIteratesAsAPlainSolver(ceed);
    }

    @BackendTest
    void itRefusesAPreconditionerThatHasClosed() {
        multigrid.close();

        assertThatIllegalStateException().isThrownBy(() -> solver.solve(b, x)).withMessageContaining("closed");
    }
}
