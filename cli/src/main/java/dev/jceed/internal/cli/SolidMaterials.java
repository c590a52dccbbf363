package dev.jceed.internal.cli;

import static java.util.Objects.requireNonNull;

import dev.jceed.fem.Material;
import dev.jceed.fem.Mesh;
import dev.jceed.fem.Solid;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options of {@code jceed solid} that say what the body is made of. */
final class SolidMaterials {
    @Option(names = "--model", paramLabel = "[GROUP=]NAME", description = "linear or neo-hookean. Default: linear.")
    private List<String> models = new ArrayList<>();

    @Option(names = "--young", paramLabel = "[GROUP=]E", description = "Young's modulus. Default: 1.")
    private List<String> moduli = new ArrayList<>();

    @Option(names = "--poisson", paramLabel = "[GROUP=]NU", description = "The Poisson ratio, under 0.5. Default: 0.3.")
    private List<String> ratios = new ArrayList<>();

    @Option(names = "--density", paramLabel = "[GROUP=]RHO", description = "The mass in a unit of volume. Default: 1.")
    private List<String> densities = new ArrayList<>();

    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    /** A group takes what it does not set from the general values. Where groups overlap, the one named last holds. */
    Solid pose(Mesh mesh, int degree) {
        Solid solid = Solid.on(mesh, degree, material(mesh, _ -> false));
        for (String name : groupsByLastMention(mesh)) {
            solid.material(
                    name, material(mesh, other -> mesh.region(other).name().equals(name)));
        }
        return solid;
    }

    private SequencedSet<String> groupsByLastMention(Mesh mesh) {
        Map<String, Iterator<String>> values = Map.of(
                "--model", models.iterator(),
                "--young", moduli.iterator(),
                "--poisson", ratios.iterator(),
                "--density", densities.iterator());
        SequencedSet<String> groups = new LinkedHashSet<>();
        for (OptionSpec mention :
                requireNonNull(command).commandLine().getParseResult().matchedOptions()) {
            Iterator<String> ofOption = values.get(mention.longestName());
            if (ofOption != null) {
                Assignment given = Assignment.parse(ofOption.next(), mesh);
                if (given.hasGroup()) {
                    groups.addLast(mesh.region(given.group()).name());
                }
            }
        }
        return groups;
    }

    private Material material(Mesh mesh, Predicate<String> isGroup) {
        double young = number("--young", choose(Assignment.parse(moduli, mesh), isGroup, "1"));
        double poisson = number("--poisson", choose(Assignment.parse(ratios, mesh), isGroup, "0.3"));
        String model = choose(Assignment.parse(models, mesh), isGroup, "linear");
        Material law =
                switch (model.strip().toLowerCase(Locale.ROOT)) {
                    case "linear" -> Material.linear(young, poisson);
                    case "neo-hookean" -> Material.neoHookean(young, poisson);
                    default ->
                        throw new IllegalArgumentException(
                                "--model must be linear or neo-hookean, not '" + model + "'");
                };
        return law.withDensity(number("--density", choose(Assignment.parse(densities, mesh), isGroup, "1")));
    }

    private static String choose(List<Assignment> given, Predicate<String> isGroup, String otherwise) {
        return Stream.concat(
                        given.stream().filter(each -> !each.hasGroup()),
                        given.stream().filter(each -> each.hasGroup() && isGroup.test(each.group())))
                .map(Assignment::value)
                .reduce(otherwise, (_, later) -> later);
    }

    private static double number(String option, String text) {
        try {
            return Coordinates.parse(text).toArray(option, 1)[0];
        } catch (IllegalArgumentException refusal) {
            throw new IllegalArgumentException(
                    option + " needs one number, with a point for decimals, not '" + text + "'", refusal);
        }
    }
}
