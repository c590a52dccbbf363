package dev.jceed.internal.jobs;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.fem.Dirichlet;
import dev.jceed.fem.Form;
import dev.jceed.fem.FormOperator;
import dev.jceed.fem.Mesh;
import dev.jceed.fem.PMultigrid;
import dev.jceed.fem.Solver;
import dev.jceed.fem.Space;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** Solves job A or I through the library, and times each phase. Each pass starts from the file, and keeps nothing. */
final class LibraryPhases {
    static final Set<Job> JOBS = EnumSet.of(Job.A, Job.I);
    static final String HEADER =
            "Job Pass    Read  Refine   Space    Load    Form Multigrid   Solve  Last three  Iterations  Integral";

    private final Ceed ceed;
    private long mark = System.nanoTime();

    private LibraryPhases(Ceed ceed) {
        this.ceed = ceed;
    }

    /** Makes one pass, and returns its row of the table. */
    static String row(Ceed ceed, Job job, Path file, int pass) {
        try (Arena arena = Arena.ofConfined()) {
            return String.format(Locale.ROOT, "%-3s %4d", job, pass) + new LibraryPhases(ceed).solve(job, file, arena);
        }
    }

    private String solve(Job job, Path file, Arena arena) {
        Mesh coarse = Mesh.read(file);
        double read = lap();
        Mesh mesh = coarse.refined();
        double refine = lap();
        Space space = Space.scalar(mesh, 2);
        Dirichlet fixed = Dirichlet.on(space).withFixed(job.fixed, 0);
        double numbering = lap();

        Form laplace = Form.on(space).cells(p -> {
            for (int d = 0; d < 3; d++) {
                p.timesTestGradient(d, p.gradient(d));
            }
        });
        // Before the load, so that whatever the two forms share counts as the matrix's set-up.
        FormOperator matrix = laplace.build(ceed, arena);
        double form = lap();
        CeedVector b = ceed.vector(space.length(), arena);
        CeedVector x = ceed.vector(space.length(), arena);
        Form.on(space).cells(p -> p.timesTest(1)).build(ceed, arena).apply(x, b);
        b.fill(0, ceed.entries(space.length(), fixed.entries(), arena));
        double load = lap();
        PMultigrid multigrid = PMultigrid.builder(matrix, fixed).build(arena);
        double levels = lap();
        int iterations = Solver.conjugateGradients(ceed, space.distribution(), multigrid.matrix())
                .preconditioner(multigrid)
                .tolerance(1e-8)
                .build(arena)
                .solve(b, x)
                .iterations();
        double solve = lap();
        return String.format(
                Locale.ROOT,
                "%8.3f%8.3f%8.3f%8.3f%8.3f%10.3f%8.3f%12.3f%12d  %.7g",
                read,
                refine,
                numbering,
                load,
                form,
                levels,
                solve,
                form + levels + solve,
                iterations,
                b.dot(x));
    }

    /** Waits for the device, and returns the seconds since the last call. */
    private double lap() {
        ceed.finish();
        long start = mark;
        mark = System.nanoTime();
        return (mark - start) / 1e9;
    }
}
