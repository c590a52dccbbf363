package dev.jceed.internal.benchmarks;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.fem.Dirichlet;
import dev.jceed.fem.Distribution;
import dev.jceed.fem.Form;
import dev.jceed.fem.PMultigrid;
import dev.jceed.fem.Ranks;
import dev.jceed.fem.Solver;
import dev.jceed.fem.Space;
import dev.jceed.internal.bakeoff.CubeMesh;
import java.lang.foreign.Arena;
import java.util.Random;

/** BP3 with its boundary fixed and a random load, to be solved to 1e-8 by conjugate gradients with p-multigrid. */
final class FixedLaplace {
    private final Space space;
    private final Solver solver;
    private final CeedVector load;
    private final CeedVector solution;

    /** The time from nothing to a solver, the mesh included. */
    final double setUpSeconds;

    FixedLaplace(Ceed ceed, CubeMesh box, int degree, Arena arena) {
        long start = System.nanoTime();
        space = Space.scalar(box.mesh(), degree);
        Form laplace = Form.on(space).quadratureDegree(2 * degree + 2).cells(p -> {
            for (int d = 0; d < 3; d++) {
                p.timesTestGradient(d, p.gradient(d));
            }
        });
        Dirichlet fixed = Dirichlet.on(space).withFixed("boundary", 0);
        PMultigrid multigrid =
                PMultigrid.builder(laplace.build(ceed, arena), fixed).build(arena);
        load = ceed.vector(
                new Random(1L + Ranks.world().rank()).doubles(space.length()).toArray(), arena);
        space.distribution().halo(ceed, arena).sum(load);
        load.fill(0, ceed.entries(space.length(), fixed.entries(), arena));
        solver = Solver.conjugateGradients(ceed, space.distribution(), multigrid.matrix())
                .preconditioner(multigrid)
                .build(arena);
        solution = ceed.vector(space.length(), arena);
        ceed.finish();
        setUpSeconds = (System.nanoTime() - start) / 1e9;
    }

    /** Gives the iterations. */
    int solve() {
        return solver.solve(load, solution).iterations();
    }

    Distribution distribution() {
        return space.distribution();
    }
}
