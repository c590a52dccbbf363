package dev.jceed.internal.gpu.source;

import static java.util.Objects.requireNonNull;

import dev.jceed.internal.driver.DeviceProperties;
import dev.jceed.internal.model.ElementMap;
import dev.jceed.internal.model.Separable;
import dev.jceed.internal.model.Tabulation;
import dev.jceed.internal.model.TensorBasis;
import dev.jceed.internal.plan.Port;
import dev.jceed.internal.plan.Space;
import dev.jceed.internal.plan.Stage;
import java.util.ArrayList;
import java.util.List;

/**
 * The one kernel that gathers, interpolates, evaluates the physics, integrates and scatters.
 *
 * <p>An element has a thread for each of its lines. A thread contracts a whole line in registers, and threads swap
 * lines through tiles in shared memory between one direction and the next.
 */
final class FusedKernel {
    private static final String NAME = "jceed_apply";
    private static final int DOUBLES_PER_CACHE_LINE = 16;

    /** Past this many operations, copies of the physics cost more in compiling and fetching than they save. */
    private static final int MOST_UNROLLED_OPERATIONS = 4000;

    private static final int LONGEST_LINE = 32;

    private final Stage stage;
    private final Frame frame;
    private final PointStage physics;
    private int heldByInputs;
    private int heldByOutputs;
    private int streamed;

    /** Whether all the stage's bases are tensor products over one lattice of points. */
    static boolean suits(Stage stage) {
        List<Tabulation> bases = new ArrayList<>(stage.bases());
        stage.weights().forEach(weight -> bases.add(requireNonNull(weight.basis())));
        return bases.stream()
                .allMatch(basis -> basis instanceof Separable
                        && basis.dimension() == bases.getFirst().dimension());
    }

    static KernelSource generate(Stage stage, Variant variant, DeviceProperties device) {
        List<Separable> bases =
                stage.bases().stream().map(Separable.class::cast).toList();
        int points = bases.getFirst().points1d();
        int side = bases.stream().mapToInt(Separable::nodes1d).reduce(points, Math::max);
        Frame frame = new Frame(bases.getFirst().dimension(), points, side);
        if (side > LONGEST_LINE) {
            throw new TooLarge("a line of " + side + " nodes or points does not fit a thread's registers");
        }
        if (frame.threadsPerElement > device.threadsPerBlock()) {
            throw new TooLarge("an element needs " + frame.threadsPerElement + " threads, and a block has "
                    + device.threadsPerBlock());
        }
        return new FusedKernel(stage, frame).assemble(variant, device);
    }

    private FusedKernel(Stage stage, Frame frame) {
        this.stage = stage;
        this.frame = frame;
        frame.signature.first();
        frame.signature.number("elements", stage.elements());
        physics = new PointStage(stage, frame.signature);
        for (Space space : stage.neededSpaces()) {
            if (space.output()) {
                addOutput(space);
            } else {
                addInput(space);
            }
        }
        stage.weights().forEach(this::addWeight);
        addPhysics();
    }

    private void addInput(Space space) {
        Separable basis = (Separable) space.basis();
        Leg.Input leg;
        if (basis == null) {
            prefetch(space);
            streamed += space.components();
            leg = passThrough(space);
        } else if (basis instanceof TensorBasis tensor && CornerInput.suits(space, tensor)) {
            leg = new CornerInput(frame, space, tensor);
        } else {
            leg = new TensorInput(new Route(frame, space, basis));
        }
        physics.read(space, leg);
        heldByInputs += leg.heldDoubles();
    }

    private void addOutput(Space space) {
        Separable basis = (Separable) space.basis();
        Leg.Output leg = basis == null ? passThrough(space) : new TensorOutput(new Route(frame, space, basis));
        physics.write(space, leg);
        heldByOutputs += leg.heldDoubles();
    }

    private PassThrough passThrough(Space space) {
        return new PassThrough(frame.addressing, space, frame.columns().inCube(frame.points, "k"));
    }

    /** Point data travels to the cache while the contractions before the physics run. */
    private void prefetch(Space space) {
        if (space.map() instanceof ElementMap.PointData data) {
            frame.prefetches.line(
                    "for (int n = line * $; n < $; n += $) jceed_prefetch($ + n);",
                    DOUBLES_PER_CACHE_LINE,
                    data.nodes() * data.components(),
                    DOUBLES_PER_CACHE_LINE * frame.threadsPerElement,
                    frame.addressing.pointData(space));
        }
    }

    private void addWeight(Port port) {
        String table = frame.tables.array(
                "weights", ((TensorBasis) requireNonNull(port.basis())).rule().weights());
        StringBuilder product = new StringBuilder();
        for (int i = 0; i < frame.lastDirection(); i++) {
            product.append(Code.fill("$[$] * ", table, frame.columns().index(i)));
        }
        physics.read(port, product + table + "[k]");
    }

    private void addPhysics() {
        boolean unrolled = (long) physics.operations() * frame.points <= MOST_UNROLLED_OPERATIONS;
        String loop = unrolled
                ? Code.loop("k", frame.points)
                : Code.fill("_Pragma(\"unroll 1\") for (int k = 0; k < $; k++)", frame.points);
        Code code = frame.phase(Phase.PHYSICS);
        code.when(frame.has(frame.columns()), () -> code.block(loop, () -> physics.writeCall(code)));
    }

    private KernelSource assemble(Variant variant, DeviceProperties device) {
        TooLarge.checkShared("an element", frame.tiles.leastBytes(), device);
        BlockShape.Demand demand = new BlockShape.Demand(
                frame.threadsPerElement,
                frame.tiles.leastBytes(),
                Math.max(heldByInputs, heldByOutputs) + frame.points,
                streamed,
                physics.operations());
        BlockShape shape = BlockShape.choose(demand, variant, device);
        int threads = shape.elements() * frame.threadsPerElement;
        boolean tiled = frame.tiles.count() > 0;
        Tiles.Layout layout = frame.tiles.pad(shape.elements(), frame.threadsPerElement, shape.sharedBudget());
        int sharedBytes = tiled ? layout.element() * shape.elements() * Double.BYTES : 0;

        Code code = new Code();
        code.block(frame.signature.head(NAME, threads, shape.residentBlocks()), () -> {
            code.line("// Spare threads of the last block repeat its last element, and write nothing.");
            code.line(
                    "const int local = threadIdx.x / $, line = threadIdx.x % $;",
                    frame.threadsPerElement, frame.threadsPerElement);
            code.line("const long long wanted = first + (long long)blockIdx.x * $ + local;", shape.elements());
            code.line("const bool live = wanted < elements;");
            code.line("const long long e = live ? wanted : elements - 1;");
            if (tiled) {
                code.line("constexpr int ROW = $, PLANE = $, TILE = $;", layout.row(), layout.plane(), layout.tile());
                code.line("extern __shared__ double shared[];");
                code.line("double* tiles = shared + local * $;", layout.element());
            }
            frame.addressing.declarePointers(code);
            code.append(frame.prefetches);
            frame.writePhases(code);
        });
        String text = String.join(
                "\n",
                DeviceCode.COMMON,
                DeviceCode.LINES,
                frame.tables.toString(),
                physics.definitions(),
                code.toString());
        String summary = Code.fill(
                "$ threads an element, $ elements and $ bytes of shared memory a block",
                frame.threadsPerElement,
                shape.elements(),
                sharedBytes);
        return new KernelSource(
                NAME,
                text,
                frame.signature.arguments(),
                stage.elements(),
                shape.elements(),
                threads,
                sharedBytes,
                summary);
    }
}
