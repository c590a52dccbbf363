package dev.jceed.internal.cli;

import dev.jceed.fem.Convergence;
import dev.jceed.fem.Field;
import dev.jceed.fem.Solution;
import dev.jceed.fem.SpatialFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What {@code jceed poisson} prints. */
final class PoissonReport extends Report {
    PoissonReport(String backend, Solution solution, List<Probe> probes, @Nullable SpatialFunction exact) {
        super(backend, solution.field().space(), 12);
        Field u = solution.field();
        Convergence end = solution.convergence();
        json.put("outcome", end.outcome().name().toLowerCase(Locale.ROOT))
                .put("iterations", end.iterations())
                .put("residual", end.residual());
        row("iterations", "%d, to a residual of %.1e", end.iterations(), end.residual());
        secondsRow();
        Digits digits = Digits.between(u.min(), u.max());
        number("min", u.min(), digits::of);
        number("max", u.max(), digits::of);
        number("integral", u.integral(), digits::of);
        if (exact != null) {
            number("L2 error", u.l2Error(exact), error -> String.format(Locale.ROOT, "%.3e", error));
        }
        List<Json> values = new ArrayList<>();
        for (Probe probe : probes) {
            double value = u.at(probe.place())[0];
            values.add(new Json().put("point", probe.point()).put("value", value));
            row("probe", "%s at %s", digits.of(value), probe.given());
        }
        json.put("probes", values);
    }
}
