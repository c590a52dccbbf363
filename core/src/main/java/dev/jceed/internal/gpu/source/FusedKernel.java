package dev.jceed.internal.gpu.source;

import static java.util.Objects.requireNonNull;

import dev.jceed.internal.driver.DeviceProperties;
import dev.jceed.internal.model.ElementMap;
import dev.jceed.internal.model.TensorBasis;
import dev.jceed.internal.plan.Mode;
import dev.jceed.internal.plan.OperatorPlan;
import dev.jceed.internal.plan.Port;
import dev.jceed.internal.plan.Space;

/**
 * The one kernel that gathers, interpolates, evaluates the physics, integrates and scatters.
 *
 * <p>An element has a thread for each of its lines. A thread contracts a whole line in registers, and threads swap
 * lines through tiles in shared memory between one direction and the next.
 */
public final class FusedKernel {
    private static final String NAME = "jceed_apply";
    private static final int DOUBLES_PER_CACHE_LINE = 16;

    /** Past this many operations, copies of the physics cost more in compiling and fetching than they save. */
    private static final int MOST_UNROLLED_OPERATIONS = 4000;

    private final OperatorPlan plan;
    private final Frame frame;
    private final PointStage physics;
    private int heldByInputs;
    private int heldByOutputs;
    private int streamed;

    /**
     * Writes an operator's kernel for a device.
     *
     * @throws IllegalArgumentException if one element needs more threads or shared memory than a block has
     */
    public static KernelSource generate(OperatorPlan plan, DeviceProperties device) {
        return plan.anyBasis()
                .map(basis -> new FusedKernel(plan, basis).assemble(device))
                .orElseGet(() -> PointwiseKernel.generate(plan));
    }

    private FusedKernel(OperatorPlan plan, TensorBasis anyBasis) {
        this.plan = plan;
        int side = anyBasis.points1d();
        for (Space space : plan.spaces()) {
            side = Math.max(side, space.basis() == null ? 0 : space.basis().nodes1d());
        }
        frame = new Frame(anyBasis.dimension(), anyBasis.points1d(), side);
        frame.signature.use("long long", "first", new Argument.FirstItem());
        frame.signature.number("elements", plan.elements());
        physics = new PointStage(plan, frame.signature);
        plan.spaces().stream().filter(physics::needs).forEach(space -> {
            if (space.output()) {
                addOutput(space);
            } else {
                addInput(space);
            }
        });
        plan.ports().stream().filter(port -> port.mode() == Mode.WEIGHT).forEach(this::addWeight);
        addPhysics();
    }

    private void addInput(Space space) {
        TensorBasis basis = space.basis();
        Leg.Input leg;
        if (basis == null) {
            prefetch(space);
            streamed += space.components();
            leg = passThrough(space);
        } else if (CornerInput.suits(space, basis)) {
            leg = new CornerInput(frame, space, basis);
        } else {
            leg = new TensorInput(new Route(frame, space, basis));
        }
        physics.read(space, leg);
        heldByInputs += leg.heldDoubles();
    }

    private void addOutput(Space space) {
        TensorBasis basis = space.basis();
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
                "weights", requireNonNull(port.basis()).rule().weights());
        StringBuilder product = new StringBuilder();
        for (int i = 0; i < frame.lastDirection(); i++) {
            product.append(Code.fill("$[$] * ", table, frame.columns().index(i)));
        }
        physics.read(port, product + table + "[k]");
    }

    private void addPhysics() {
        boolean unrolled = (long) plan.physics().program().operationCount() * frame.points <= MOST_UNROLLED_OPERATIONS;
        String loop = unrolled
                ? Code.loop("k", frame.points)
                : Code.fill("_Pragma(\"unroll 1\") for (int k = 0; k < $; k++)", frame.points);
        Code code = frame.phase(Phase.PHYSICS);
        code.when(frame.has(frame.columns()), () -> code.block(loop, () -> physics.writeCall(code)));
    }

    private KernelSource assemble(DeviceProperties device) {
        checkFits(device);
        BlockShape.Demand demand = new BlockShape.Demand(
                frame.threadsPerElement,
                frame.tiles.leastBytes(),
                Math.max(heldByInputs, heldByOutputs) + frame.points,
                streamed,
                plan.physics().program().operationCount());
        BlockShape shape = BlockShape.choose(demand, device);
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
                plan.elements(),
                shape.elements(),
                threads,
                sharedBytes,
                summary);
    }

    private void checkFits(DeviceProperties device) {
        String need = null;
        if (frame.threadsPerElement > device.threadsPerBlock()) {
            need = frame.threadsPerElement + " threads, and a block has " + device.threadsPerBlock();
        } else if (frame.tiles.leastBytes() > device.sharedPerBlock()) {
            need = frame.tiles.leastBytes() + " bytes of shared memory, and a block has " + device.sharedPerBlock();
        }
        if (need != null) {
            throw new IllegalArgumentException(plan.label() + " does not fit " + device.name() + ": an element needs "
                    + need + "; use fewer points, a lower degree, or fewer components in one operator");
        }
    }
}
