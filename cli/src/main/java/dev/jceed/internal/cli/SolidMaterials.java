package dev.jceed.internal.cli;

import dev.jceed.fem.Material;
import dev.jceed.fem.Mesh;
import dev.jceed.fem.Solid;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The options of {@code jceed solid} that say what the body is made of. */
final class SolidMaterials {
    @Option(names = "--model", paramLabel = "[GROUP=]NAME", description = "linear or neo-hookean. Default: linear.")
    private List<Assignment> models = new ArrayList<>();

    @Option(names = "--young", paramLabel = "[GROUP=]E", description = "Young's modulus. Default: 1.")
    private List<Assignment> moduli = new ArrayList<>();

    @Option(names = "--poisson", paramLabel = "[GROUP=]NU", description = "The Poisson ratio, under 0.5. Default: 0.3.")
    private List<Assignment> ratios = new ArrayList<>();

    @Option(names = "--density", paramLabel = "[GROUP=]RHO", description = "The mass in a unit of volume. Default: 1.")
    private List<Assignment> densities = new ArrayList<>();

    /** A group takes what it does not set from the general values. */
    Solid pose(Mesh mesh, int degree) {
        Solid solid = Solid.on(mesh, degree, material(_ -> false));
        Stream.of(models, moduli, ratios, densities)
                .flatMap(List::stream)
                .filter(Assignment::hasGroup)
                .map(Assignment::group)
                .distinct()
                .forEach(group -> {
                    String name = mesh.region(group).name();
                    solid.material(
                            group, material(other -> mesh.region(other).name().equals(name)));
                });
        return solid;
    }

    private Material material(Predicate<String> isGroup) {
        double young = number("--young", choose(moduli, isGroup, "1"));
        double poisson = number("--poisson", choose(ratios, isGroup, "0.3"));
        String model = choose(models, isGroup, "linear");
        Material law =
                switch (model.strip().toLowerCase(Locale.ROOT)) {
                    case "linear" -> Material.linear(young, poisson);
                    case "neo-hookean" -> Material.neoHookean(young, poisson);
                    default ->
                        throw new IllegalArgumentException(
                                "--model must be linear or neo-hookean, not '" + model + "'");
                };
        return law.withDensity(number("--density", choose(densities, isGroup, "1")));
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
