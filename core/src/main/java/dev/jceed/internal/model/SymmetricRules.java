package dev.jceed.internal.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tabulated rules that have every symmetry of the simplex, and far fewer points than a product rule. */
final class SymmetricRules {
    private static final String TABLE = "simplex-rules.txt";
    private static final List<Orbit> ORBITS = read();

    private SymmetricRules() {}

    /** The smallest tabulated rule of at least this degree, if the table goes so far. */
    static Optional<Rule> find(int dimension, int degree) {
        return ORBITS.stream()
                .filter(orbit -> orbit.dimension == dimension && orbit.degree >= degree)
                .map(Orbit::degree)
                .min(Integer::compare)
                .map(tabulated -> expand(dimension, tabulated));
    }

    private static Rule expand(int dimension, int degree) {
        record Weighted(double weight, List<Double> barycentric) {}
        List<Weighted> points = ORBITS.stream()
                .filter(orbit -> orbit.dimension == dimension && orbit.degree == degree)
                .flatMap(orbit ->
                        permutations(orbit.barycentric, 0).distinct().map(point -> new Weighted(orbit.weight, point)))
                .toList();
        double[][] coordinates = new double[dimension][];
        Arrays.setAll(
                coordinates,
                d -> points.stream()
                        .mapToDouble(point -> point.barycentric.get(d))
                        .toArray());
        return Rule.onSimplex(
                coordinates, points.stream().mapToDouble(Weighted::weight).toArray());
    }

    private static Stream<List<Double>> permutations(List<Double> values, int fixed) {
        if (fixed == values.size()) {
            return Stream.of(values);
        }
        return IntStream.range(fixed, values.size()).boxed().flatMap(next -> {
            List<Double> swapped = new ArrayList<>(values);
            Collections.swap(swapped, fixed, next);
            return permutations(swapped, fixed + 1);
        });
    }

    private static List<Orbit> read() {
        try (InputStream in = requireNonNull(SymmetricRules.class.getResourceAsStream(TABLE), TABLE)) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .map(Orbit::parse)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Every distinct permutation of one point's barycentric coordinates, each with the same weight. */
    private record Orbit(int dimension, int degree, double weight, List<Double> barycentric) {
        static Orbit parse(String line) {
            List<Double> row =
                    Arrays.stream(line.split(" ")).map(Double::valueOf).toList();
            return new Orbit(row.get(0).intValue(), row.get(1).intValue(), row.get(2), row.subList(3, row.size()));
        }
    }
}
