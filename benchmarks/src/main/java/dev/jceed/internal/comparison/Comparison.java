package dev.jceed.internal.comparison;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.jceed.internal.bakeoff.Case;
import dev.jceed.internal.bakeoff.CheckValues;
import dev.jceed.internal.bakeoff.Geometry;
import dev.jceed.internal.bakeoff.Layout;
import dev.jceed.internal.bakeoff.Problem;
import dev.jceed.internal.bakeoff.Result;
import dev.jceed.internal.bakeoff.Task;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Both programs at one size, task and geometry mode, by problem and then degree. */
record Comparison(String size, Task task, Geometry geometry, List<Pair> pairs) {
    private static final Comparator<Case> SETTING = comparing(Case::task).thenComparing(Case::geometry);
    private static final Comparator<Case> ORDER = SETTING.thenComparing(Case::problem)
            .thenComparing(Case::degree)
            .thenComparing(posed -> posed.box().toString());

    /** One case, with each program in its faster layout and on its fastest resource. */
    record Pair(Result ours, Result theirs) {
        Problem problem() {
            return ours.posed().problem();
        }

        int degree() {
            return ours.posed().degree();
        }

        double ratio() {
            return theirs.median() / ours.median();
        }
    }

    /** Pairs the results, or throws if the programs ran different cases or got different answers. */
    static List<Comparison> of(String size, List<Result> ours, List<Result> theirs) {
        Map<Case, List<Result>> ourLayouts = byCase(ours);
        Map<Case, List<Result>> theirLayouts = byCase(theirs);
        Map<Case, List<Pair>> pairs = byCase(
                        Stream.concat(ours.stream(), theirs.stream()).toList())
                .keySet()
                .stream()
                .map(posed -> pair(
                        posed, ourLayouts.getOrDefault(posed, List.of()), theirLayouts.getOrDefault(posed, List.of())))
                .collect(groupingBy(pair -> pair.ours().posed(), () -> new TreeMap<>(SETTING), toList()));
        return pairs.entrySet().stream()
                .map(entry -> new Comparison(
                        size, entry.getKey().task(), entry.getKey().geometry(), entry.getValue()))
                .toList();
    }

    /** The order ignores the layout, so a case's layouts share an entry. */
    private static Map<Case, List<Result>> byCase(List<Result> results) {
        return results.stream().collect(groupingBy(Result::posed, () -> new TreeMap<>(ORDER), toList()));
    }

    private static Pair pair(Case posed, List<Result> ours, List<Result> theirs) {
        if (!layouts(ours).equals(layouts(theirs))) {
            throw new IllegalArgumentException(posed.problem() + " at degree " + posed.degree() + " ran in the layouts "
                    + layouts(ours) + " with jceed, but " + layouts(theirs) + " with libCEED");
        }
        for (Result our : ours) {
            for (Result their : theirs) {
                if (!(our.checks().distanceFrom(their.checks(), posed) <= CheckValues.TOLERANCE)) {
                    throw new IllegalStateException("The check values of " + our.posed() + " disagree: jceed has "
                            + our.checks() + ", libCEED " + their.checks());
                }
            }
        }
        return new Pair(fastest(ours), fastest(theirs));
    }

    private static List<Layout> layouts(List<Result> results) {
        return results.stream()
                .map(result -> result.posed().layout())
                .distinct()
                .sorted()
                .toList();
    }

    private static Result fastest(List<Result> results) {
        return Collections.min(results, comparingDouble(Result::median));
    }

    List<Problem> problems() {
        return pairs.stream().map(Pair::problem).distinct().toList();
    }

    List<Integer> degrees() {
        return pairs.stream().map(Pair::degree).distinct().sorted().toList();
    }

    /** The part that concerns one problem. */
    Comparison only(Problem problem) {
        return new Comparison(
                size,
                task,
                geometry,
                pairs.stream().filter(pair -> pair.problem() == problem).toList());
    }

    double geometricMean() {
        return Math.exp(pairs.stream()
                .mapToDouble(pair -> Math.log(pair.ratio()))
                .average()
                .orElseThrow());
    }

    Pair worst() {
        return Collections.min(pairs, comparingDouble(Pair::ratio));
    }

    String title() {
        return "Size " + size + ", " + geometry + " geometry" + (task == Task.APPLY ? "" : ", " + task);
    }

    String summary() {
        return String.format(
                Locale.ROOT,
                "Geometric mean %.2fx over %d cases, minimum %.2fx (%s, degree %d)",
                geometricMean(),
                pairs.size(),
                worst().ratio(),
                worst().problem(),
                worst().degree());
    }
}
