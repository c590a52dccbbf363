package dev.jceed.internal.cli;

import dev.jceed.fem.Convergence;
import dev.jceed.fem.Field;
import dev.jceed.fem.Ranks;
import dev.jceed.fem.Solution;
import dev.jceed.fem.Space;
import dev.jceed.fem.SpatialFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What {@code jceed poisson} prints. */
record PoissonReport(
        String backend,
        Solution solution,
        double seconds,
        List<Probe> probes,
        @Nullable SpatialFunction exact) {
    Json json() {
        Field u = solution.field();
        Space space = u.space();
        Json json = new Json()
                .put("backend", backend)
                .put("ranks", Ranks.world().count())
                .put("cells", space.mesh().totalCellCount())
                .put("degree", space.degree())
                .put("unknowns", space.distribution().totalLength())
                .put("outcome", solution.convergence().outcome().name().toLowerCase(Locale.ROOT))
                .put("iterations", solution.convergence().iterations())
                .put("residual", solution.convergence().residual())
                .put("seconds", seconds)
                .put("min", u.min())
                .put("max", u.max())
                .put("integral", u.integral());
        if (exact != null) {
            json.put("l2_error", u.l2Error(exact));
        }
        return json.put(
                "probes",
                probes.stream()
                        .map(probe -> new Json().put("point", probe.point()).put("value", u.at(probe.place())[0]))
                        .toList());
    }

    String text() {
        Field u = solution.field();
        Space space = u.space();
        Convergence end = solution.convergence();
        Digits digits = Digits.between(u.min(), u.max());
        List<String> lines = new ArrayList<>(List.of(
                row("unknowns", "%d, at degree %d", space.distribution().totalLength(), space.degree()),
                row("iterations", "%d, to a residual of %.1e", end.iterations(), end.residual()),
                row("seconds", "%.2f, on %s", seconds, backend),
                row("min", "%s", digits.of(u.min())),
                row("max", "%s", digits.of(u.max())),
                row("integral", "%s", digits.of(u.integral()))));
        if (exact != null) {
            lines.add(row("L2 error", "%.3e", u.l2Error(exact)));
        }
        probes.forEach(probe -> lines.add(row("probe", "%s at %s", digits.of(u.at(probe.place())[0]), probe.given())));
        return String.join("\n", lines);
    }

    private static String row(String name, String format, Object... values) {
        return String.format(Locale.ROOT, "%-12s", name) + String.format(Locale.ROOT, format, values);
    }
}
