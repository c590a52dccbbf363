package dev.jceed.internal.cli;

import dev.jceed.Ceed;
import dev.jceed.fem.Field;
import dev.jceed.fem.LinearProblem;
import dev.jceed.fem.LinearProblem.Preconditioner;
import dev.jceed.fem.Mesh;
import dev.jceed.fem.Poisson;
import dev.jceed.fem.Solution;
import dev.jceed.fem.Space;
import dev.jceed.fem.SpatialFunction;
import dev.jceed.fem.SurfacePlot;
import dev.jceed.fem.Vtu;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "poisson",
        description = "Solve -div(k grad u) = f on a Gmsh mesh.",
        footer = "%nF, K, U and G are formulas in x, y and z, such as 'sin(pi*x) * y^2'. A GROUP is a name or a number"
                + " that 'jceed mesh' lists.",
        abbreviateSynopsis = true,
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli sets the fields
final class PoissonCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Mixin
    private MeshArgument input;

    @Option(names = "--degree", paramLabel = "P", description = "The polynomial degree. Default: ${DEFAULT-VALUE}.")
    private int degree = 2;

    @Mixin
    private PoissonTerms terms;

    @Option(names = "--ignore-periodic", description = "Solve on a periodic mesh as if it were not periodic.")
    private boolean ignorePeriodic;

    @Mixin
    private BackendOption backend;

    @Option(
            names = "--tolerance",
            paramLabel = "T",
            defaultValue = "1e-8",
            description = "The relative residual at which to stop. Default: ${DEFAULT-VALUE}.")
    private double tolerance;

    @Option(
            names = "--max-iterations",
            paramLabel = "N",
            description = "Fail after so many iterations. Default: ${DEFAULT-VALUE}.")
    private int maxIterations = 10_000;

    @Option(
            names = "--preconditioner",
            paramLabel = "NAME",
            description = "One of multigrid, jacobi and none. Default: multigrid.")
    private Preconditioner preconditioner = Preconditioner.MULTIGRID;

    @Option(names = "--probe", paramLabel = "X,Y[,Z]", description = "Print u at a point.")
    private List<Coordinates> probes = new ArrayList<>();

    @Option(names = "--exact", paramLabel = "U", description = "Print the L2 norm of the difference from a formula.")
    private @Nullable SpatialFunction exact;

    @Option(names = "--json", description = "Print one JSON object.")
    private boolean json;

    @Option(names = "--output", paramLabel = "FILE.vtu", description = "Write the solution for ParaView.")
    private @Nullable Path output;

    @Mixin
    private PlotOptions plot;

    @Override
    public Integer call() throws IOException {
        Destination.check("--output", output, ".vtu");
        plot.check();
        PoissonReport report;
        try (ProgressBar progress = ProgressBar.onStandardError()) {
            progress.stage("Reading the mesh");
            LinearProblem problem = pose(input.readToSolve(ignorePeriodic));
            report = solve(problem, progress);
        }
        // The numbers come first, so that a full disk does not cost them too.
        spec.commandLine().getOut().println(json ? report.json() : report.text());
        write(report.solution().field());
        return ExitCode.OK;
    }

    private LinearProblem pose(Mesh mesh) {
        Poisson poisson = Poisson.on(mesh, degree);
        terms.pose(poisson);
        if (!probes.isEmpty()) {
            Space space = poisson.space();
            Field trial = space.field(new double[space.size()]);
            probes.forEach(point -> PoissonReport.probe(trial, point));
        }
        return poisson.problem()
                .ignorePeriodic()
                .preconditioner(preconditioner)
                .tolerance(tolerance)
                .maxIterations(maxIterations);
    }

    private PoissonReport solve(LinearProblem problem, ProgressBar progress) {
        progress.stage("Setting up " + problem.space().size() + " unknowns");
        problem.monitor((iteration, residual) -> {
            if (iteration == 0) {
                progress.stage("Solving");
            }
            progress.converge(iteration, residual, tolerance);
        });
        try (Ceed ceed = backend.open()) {
            long start = System.nanoTime();
            Solution solution = problem.solve(ceed);
            return new PoissonReport(ceed.resource(), solution, (System.nanoTime() - start) / 1e9, probes, exact);
        }
    }

    private void write(Field u) throws IOException {
        try (ProgressBar progress = ProgressBar.onStandardError()) {
            progress.stage("Writing");
            if (output != null) {
                Vtu.of("u", u).write(output);
            }
            plot.write(SurfacePlot.of("u", u));
        }
    }
}
