package dev.jceed.fem;

import dev.jceed.internal.fem.solid.CheckpointFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * What a run's checkpoint holds, and the check that one belongs to a problem. Nodes are in the order in which the mesh's
 * cells first list them, which neither a backend nor a space's own numbering decides.
 */
final class Checkpoint {
    /**
     * A mark of one side of the problem: a sum with irregular weights, and the sum of its terms' sizes. Unlike a hash it
     * survives the rounding in which backends and machines differ.
     *
     * @param difference the words for a mismatch
     */
    private record Trait(String name, String difference, double sum, double size) {
        static Trait of(String name, String difference, int count, IntToDoubleFunction term) {
            double sum = 0;
            double size = 0;
            for (int i = 0; i < count; i++) {
                double value = term.applyAsDouble(i);
                sum += weight(i) * value;
                size += Math.abs(value);
            }
            return new Trait(name, difference, sum, size);
        }

        private static double weight(long i) {
            return 1 + (i * i % 8191) / 8191.0;
        }
    }

    private static final double ROUNDING = 1e-10;
    private static final String DEGREE = "degree";
    private static final String SCHEME = "scheme";
    private static final List<String> VECTORS = List.of("displacement", "velocity", "acceleration");

    /** Small enough for most laws, and large enough to tell a nonlinear one from its tangent. */
    private static final Tensor TRIAL = Tensor.of((i, j) -> 0.001 * (1 + i + 3 * j));

    private final Analysis.Settings settings;
    private final int degree;

    /** The space's node for each of the file's. */
    private final int[] nodes;

    private final List<Trait> traits;

    Checkpoint(Solid.Posed body, Analysis.Settings settings, double[] loads) {
        this.settings = settings;
        Space space = body.space();
        Mesh mesh = space.mesh();
        degree = space.degree();
        nodes = fileOrder(space);
        double[] places = mesh.coordinates();
        int[] corners = mesh.cells(mesh.shapes().getFirst());
        double[] values = body.supports().values().values();
        double[] isFixed = new double[space.size()];
        Arrays.stream(body.supports().values().entries()).forEach(entry -> isFixed[entry] = 1);
        Map<Material, Double> stiffness = new HashMap<>();
        int cells = (int) mesh.cellCount();
        double[] probes =
                body.probes().values().stream().flatMapToDouble(Arrays::stream).toArray();
        traits = List.of(
                Trait.of("mesh", "its mesh differs", 3 * corners.length, i -> places[3 * corners[i / 3] + i % 3]),
                Trait.of(
                        "materials",
                        "its materials differ",
                        cells,
                        cell -> stiffness.computeIfAbsent(body.materials().in(cell), Checkpoint::mark)),
                Trait.of(
                        "densities",
                        "its densities differ",
                        cells,
                        cell -> body.materials().in(cell).density()),
                Trait.of("supports", "other components are fixed in it", space.size(), i -> isFixed[entry(i)]),
                Trait.of("fixed values", "its fixed values differ", space.size(), i -> values[entry(i)]),
                Trait.of("loads", "its loads differ", space.size(), i -> loads[entry(i)]),
                Trait.of("probes", "its probes differ", probes.length, i -> probes[i]));
    }

    private static double mark(Material material) {
        for (double scale = 1; scale > Math.ulp(1.0); scale /= 10) {
            double work = work(material, TRIAL.times(scale)) / (scale * scale);
            if (Double.isFinite(work)) {
                return work;
            }
        }
        return 0;
    }

    /** Not finite if the strain is out of the law's range. */
    private static double work(Material material, Tensor gradient) {
        try {
            return material.stress(gradient).dot(gradient);
        } catch (RuntimeException _) {
            return Double.NaN;
        }
    }

    private static int[] fileOrder(Space space) {
        int[] order = new int[space.nodeCount()];
        BitSet seen = new BitSet();
        int next = 0;
        for (int cell = 0; cell < space.mesh().cellCount(); cell++) {
            for (int node : space.cellNodes(cell)) {
                if (!seen.get(node)) {
                    seen.set(node);
                    order[next++] = node;
                }
            }
        }
        return order;
    }

    private int entry(int inFile) {
        return 3 * nodes[inFile / 3] + inFile % 3;
    }

    private double[] scheme() {
        return settings.dynamic() ? new double[] {settings.spectralRadius(), settings.damping()} : new double[0];
    }

    void write(Path file, Stepper.State state, History history) throws IOException {
        Map<String, double[]> arrays = new LinkedHashMap<>();
        arrays.put(DEGREE, new double[] {degree});
        arrays.put(SCHEME, scheme());
        traits.forEach(trait -> arrays.put(trait.name, new double[] {trait.sum}));
        history.writeTo(arrays);
        List<double[]> vectors = List.of(state.displacement(), state.velocity(), state.acceleration());
        for (int k = 0; k < vectors.size(); k++) {
            double[] vector = vectors.get(k);
            arrays.put(
                    VECTORS.get(k),
                    IntStream.range(0, vector.length)
                            .mapToDouble(i -> vector[entry(i)])
                            .toArray());
        }
        CheckpointFile.write(file, arrays);
    }

    /** Fills an empty history too. */
    Stepper.State read(CheckpointFile file, History history) {
        checkProblem(file);
        history.readFrom(file);
        if (history.step() > settings.steps()) {
            throw file.foreign("it is at step " + history.step() + ", and this run has only " + settings.steps());
        }
        checkPast(file, history, History.TIME, time -> time);
        checkPast(file, history, History.LOAD_FACTOR, settings.loadFactor());
        checkPast(file, history, History.FIXED_FACTOR, settings.fixedFactor());
        double[][] vectors = new double[VECTORS.size()][];
        for (int k = 0; k < vectors.length; k++) {
            double[] stored = file.array(VECTORS.get(k), k == 0 || settings.dynamic() ? 3 * nodes.length : 0);
            vectors[k] = new double[stored.length];
            for (int i = 0; i < stored.length; i++) {
                vectors[k][entry(i)] = stored[i];
            }
        }
        return new Stepper.State(vectors[0], vectors[1], vectors[2]);
    }

    private void checkProblem(CheckpointFile file) {
        double theirs = file.array(DEGREE, 1)[0];
        if (theirs != degree) {
            throw file.foreign("its degree is " + (int) theirs + ", not " + degree);
        }
        double[] scheme = file.array(SCHEME);
        if (scheme.length != scheme().length) {
            throw file.foreign(
                    settings.dynamic()
                            ? "it is static, and this run is dynamic"
                            : "it is dynamic, and this run is static");
        }
        if (!Arrays.equals(scheme, scheme())) {
            throw file.foreign("its spectral radius and damping are " + Arrays.toString(scheme));
        }
        for (Trait trait : traits) {
            if (!(Math.abs(file.array(trait.name, 1)[0] - trait.sum) <= ROUNDING * trait.size)) {
                throw file.foreign(trait.difference);
            }
        }
    }

    private void checkPast(CheckpointFile file, History history, String name, DoubleUnaryOperator ofTime) {
        double[] past = history.column(name);
        double size = Arrays.stream(past).map(Math::abs).max().orElseThrow();
        for (int step = 0; step < past.length; step++) {
            double ours = ofTime.applyAsDouble(settings.time(step));
            if (!(Math.abs(past[step] - ours) <= ROUNDING * size)) {
                throw file.foreign("at step " + step + " its " + name + " was " + past[step] + ", not " + ours);
            }
        }
    }
}
