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

    @Option(
            names = "--density",
            paramLabel = "[GROUP=]RHO",
            description =
                    "The mass in a unit of volume. With --young, gravity, dynamics and modes need it. Default: 1.")
    private List<String> densities = new ArrayList<>();

    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    /** One use of an option. Its region has the name that the mesh gives it, and is empty for a general value. */
    private record Mention(String option, String region, String value) {}

    /** A group takes what it does not set from the general values. Where groups overlap, the one named last holds. */
    Solid pose(Mesh mesh, int degree) {
        List<Mention> mentions = mentions(mesh);
        Solid solid = Solid.on(mesh, degree, material(mentions, ""));
        SequencedSet<String> regions = new LinkedHashSet<>();
        mentions.forEach(mention -> regions.addLast(mention.region()));
        regions.remove("");
        regions.forEach(region -> solid.material(region, material(mentions, region)));
        mentions.stream()
                .map(Mention::option)
                .distinct()
                .forEach(option -> checkReachesEveryCell(option, mentions, regions, mesh));
        return solid;
    }

    /** Once the modulus is in the user's units, the default density of 1 means nothing. */
    void checkDensity(String neededBy) {
        if (!moduli.isEmpty() && densities.isEmpty()) {
            throw new IllegalArgumentException(neededBy + " needs --density, in units that fit those of --young:"
                    + " steel has 7850 beside 210e9 in kg, m and s, or 7.85e-9 beside 210e3 in t, mm and s");
        }
    }

    /** Refuses an option if some cell would get its default, or would lose a group's value to a group that has none. */
    private static void checkReachesEveryCell(
            String option, List<Mention> mentions, SequencedSet<String> regions, Mesh mesh) {
        List<String> given = mentions.stream()
                .filter(mention -> mention.option().equals(option))
                .map(Mention::region)
                .toList();
        if (!given.contains("")) {
            Coverage.check(option, mesh, given);
        }
        String general = choose(mentions, option, "", "");
        List<String> differing = given.stream()
                .filter(region -> !choose(mentions, option, region, "").equals(general))
                .toList();
        List<String> later = new ArrayList<>();
        for (String region : regions.reversed()) {
            if (!given.contains(region) && Coverage.overlaps(mesh, region, differing, later)) {
                throw new IllegalArgumentException("'" + region + "' has no value of " + option
                        + ". Where groups overlap, the one named last holds, and takes no value from the others. Add "
                        + option + " " + region + "=VALUE, or give the options for '" + region + "' with no group");
            }
            later.add(region);
        }
    }

    /** In the order of the command line. */
    private List<Mention> mentions(Mesh mesh) {
        Map<String, Iterator<String>> values = Map.of(
                "--model", models.iterator(),
                "--young", moduli.iterator(),
                "--poisson", ratios.iterator(),
                "--density", densities.iterator());
        List<Mention> mentions = new ArrayList<>();
        for (OptionSpec option :
                requireNonNull(command).commandLine().getParseResult().matchedOptions()) {
            Iterator<String> ofOption = values.get(option.longestName());
            if (ofOption != null) {
                Assignment given = Assignment.parse(ofOption.next(), mesh);
                String region = given.hasGroup() ? mesh.region(given.group()).name() : "";
                mentions.add(new Mention(option.longestName(), region, given.value()));
            }
        }
        return mentions;
    }

    private static Material material(List<Mention> mentions, String region) {
        double young = number("--young", choose(mentions, "--young", region, "1"));
        double poisson = number("--poisson", choose(mentions, "--poisson", region, "0.3"));
        String model = choose(mentions, "--model", region, "linear");
        Material law =
                switch (model.strip().toLowerCase(Locale.ROOT)) {
                    case "linear" -> Material.linear(young, poisson);
                    case "neo-hookean" -> Material.neoHookean(young, poisson);
                    default ->
                        throw new IllegalArgumentException(
                                "--model must be linear or neo-hookean, not '" + model + "'");
                };
        return law.withDensity(number("--density", choose(mentions, "--density", region, "1")));
    }

    private static String choose(List<Mention> mentions, String option, String region, String otherwise) {
        return Stream.of("", region)
                .flatMap(scope -> mentions.stream()
                        .filter(each ->
                                each.option().equals(option) && each.region().equals(scope)))
                .map(Mention::value)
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
