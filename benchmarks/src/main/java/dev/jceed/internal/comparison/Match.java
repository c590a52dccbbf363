package dev.jceed.internal.comparison;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.jceed.internal.bakeoff.CheckValues;
import java.util.LinkedHashMap;
import java.util.List;

/** One case of a study, with each side in its fastest setting. */
record Match(Sample ours, Sample baseline) {
    /** A study's cases in the order of their samples. Throws if one lacks a side, or if any answers differ. */
    static List<Match> in(Study study, List<Sample> samples) {
        return samples.stream()
                .filter(sample -> sample.study() == study)
                .collect(groupingBy(sample -> sample.job().name(), LinkedHashMap::new, toList()))
                .values()
                .stream()
                .map(Match::of)
                .toList();
    }

    private static Match of(List<Sample> all) {
        Match match = new Match(fastest(all, false), fastest(all, true));
        Sample reference = match.baseline;
        for (Sample sample : all) {
            double distance = sample.checks()
                    .distanceFrom(reference.checks(), reference.job().inputNorm());
            if (!(distance <= CheckValues.TOLERANCE)) {
                throw new IllegalStateException("The check values of " + match.name() + " disagree: "
                        + sample.setting() + " has " + sample.checks() + ", and the baseline on "
                        + reference.setting() + " has " + reference.checks());
            }
        }
        return match;
    }

    private static Sample fastest(List<Sample> all, boolean baseline) {
        return all.stream()
                .filter(sample -> sample.baseline() == baseline)
                .min(comparingDouble(Sample::seconds))
                .orElseThrow(() -> new IllegalArgumentException(
                        all.getFirst().job().name() + " was timed on only one side of the study "
                                + all.getFirst().study()));
    }

    String name() {
        return ours.job().name();
    }

    /** jceed's speed over the baseline's. */
    double ratio() {
        return baseline.seconds() / ours.seconds();
    }

    /** The traffic of the faster side. */
    double gigabytesPerSecond() {
        return Math.max(ours.gigabytesPerSecond(), baseline.gigabytesPerSecond());
    }
}
