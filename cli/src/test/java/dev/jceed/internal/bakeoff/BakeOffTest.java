package dev.jceed.internal.bakeoff;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jceed.Ceed;
import dev.jceed.Operator;
import dev.jceed.testing.OnPlatform;
import dev.jceed.testing.Platform;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every resource of the platform against libCEED's check values. On a GPU the resources are strict. */
@OnPlatform
class BakeOffTest {
    private record Run(Platform platform, Reference reference, Case posed) {}

    private record Outcome(Run run, String tier, CheckValues checks) {}

    /** A simulated runtime compiles each kernel with g++, so there the quick suite takes one degree a problem. */
    private static IntPredicate quickDegrees(Problem problem, Platform platform) {
        return degree -> !platform.isGpuOnHost() || degree == 7 - problem.number();
    }

    @ParameterizedTest
    @EnumSource
    void bothGeometryModesAndLayoutsGiveLibceedsCheckValues(Problem problem, Platform platform) {
        checkSmall(problem, quickDegrees(problem, platform));
    }

    /** One degree, geometry mode and layout a problem. */
    @ParameterizedTest
    @EnumSource
    void soDoesEveryTier(Problem problem) {
        Geometry geometry = problem.number() % 3 == 1 ? Geometry.ONTHEFLY : Geometry.STORED;
        Layout layout = problem.number() % 4 == 2 ? Layout.INTERLEAVED : Layout.BLOCKED;
        check(Reference.small().stream()
                .filter(reference -> reference.problem() == problem && reference.degree() == 7 - problem.number())
                .flatMap(reference -> Platform.all().stream()
                        .map(platform -> new Run(platform, reference, reference.posed(geometry, layout)))));
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource
    void soDoTheOtherDegreesInSimulation(Problem problem, Platform platform) {
        assumeTrue(platform.isGpuOnHost(), "the quick test takes every degree here");
        checkSmall(problem, quickDegrees(problem, platform).negate());
    }

    @Tag("slow")
    @Tag("large")
    @ParameterizedTest
    @EnumSource
    void tenMillionUnknownsGiveLibceedsCheckValuesOnACard(Problem problem, Platform platform) {
        assumeTrue(List.of("cuda", "hip").contains(platform.name()), "this size needs a real card");
        check(Reference.large().stream()
                .filter(reference -> reference.problem() == problem)
                .map(reference -> new Run(platform, reference, reference.posed(Geometry.STORED, Layout.BLOCKED))));
    }

    /** Side by side, because compilation takes most of the time. */
    private static void checkSmall(Problem problem, IntPredicate degrees) {
        List<Run> runs = new ArrayList<>();
        for (Platform platform : Platform.oneTier()) {
            for (Geometry geometry : Geometry.values()) {
                for (Layout layout : Layout.values()) {
                    Reference.small().stream()
                            .filter(reference -> reference.problem() == problem && degrees.test(reference.degree()))
                            .forEach(reference ->
                                    runs.add(new Run(platform, reference, reference.posed(geometry, layout))));
                }
            }
        }
        check(runs.parallelStream());
    }

    private static void check(Stream<Run> runs) {
        assertThat(runs.map(BakeOffTest::apply).toList()).isNotEmpty().allSatisfy(outcome -> {
            Run run = outcome.run();
            assertThat(run.platform().resource()).as("the tier").endsWith("/" + outcome.tier());
            run.reference().assertMatchedBy(run.posed(), outcome.checks());
        });
    }

    private static Outcome apply(Run run) {
        try (Ceed ceed = run.platform().open();
                Arena arena = Arena.ofConfined()) {
            BakeOff bakeOff = new BakeOff(ceed, run.posed(), arena);
            try (Operator operator = bakeOff.newOperator()) {
                // A second apply must replace the first one's result.
                operator.apply(bakeOff.input(), bakeOff.output());
                operator.apply(bakeOff.input(), bakeOff.output());
                return new Outcome(run, operator.plan().tier(), bakeOff.checkValues());
            }
        }
    }
}
