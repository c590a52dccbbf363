package dev.jceed.internal.physics;

import dev.jceed.internal.ir.LoopExit;
import dev.jceed.internal.ir.ProgramBuilder;
import dev.jceed.internal.ir.ProgramBuilder.Scope;
import dev.jceed.internal.ir.Value;
import dev.jceed.internal.physics.Paths.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Unrolls a loop if it has few iterations, and otherwise keeps it as a loop of the IR. */
final class Loops {
    /**
     * When to stop unrolling.
     *
     * @param guardedTrips the most trips of a loop whose exit depends on run-time data
     * @param trips the most trips of a loop that emits operations
     * @param operations the most operations that two trips or more may emit
     */
    private record UnrollLimits(int guardedTrips, int trips, int operations) {}

    private static final UnrollLimits FIRST_TIME = new UnrollLimits(16, 128, 8192);
    /** Nested loops are tried again for each try of the loop around them, so a repeated try must be short. */
    private static final UnrollLimits AGAIN = new UnrollLimits(4, 4, 8192);

    private static final UnrollLimits LAST_RESORT = new UnrollLimits(256, 65_536, Execution.MAX_OPERATIONS);
    private static final int MAX_CONSTANT_TRIPS = 100_000;
    private static final int MAX_WIDENINGS = 64;

    private final Execution execution;
    private final ProgramBuilder builder;
    private final int tripLimit;
    private final Set<BasicBlock> rolled = new HashSet<>();

    /** The loops whose exit has been seen to depend on run-time data, once {@link #keepRunTimeLoops} has been called. */
    private @Nullable Set<BasicBlock> guarded;

    Loops(Execution execution, int tripLimit) {
        this.execution = execution;
        this.tripLimit = tripLimit;
        builder = execution.builder;
    }

    /**
     * From now on, does not try to unroll a loop whose exit depends on run-time data. Sparse algebra nests many of those,
     * and the tries multiply from level to level.
     */
    void keepRunTimeLoops() {
        guarded = new HashSet<>();
    }

    /** Runs a loop to its end, and returns the paths that leave it. */
    Paths run(BasicBlock header, JvmState entry) {
        entry.collectGarbage();
        Paths paths = guarded != null && guarded.contains(header)
                ? null
                : unroll(header, entry, rolled.contains(header) ? AGAIN : FIRST_TIME);
        if (paths != null) {
            return paths;
        }
        rolled.add(header);
        Scope attempt = builder.open();
        try {
            paths = roll(header, entry);
            builder.keep(attempt);
            return paths;
        } catch (Refusal refusal) {
            // A counter that was concrete is symbolic in a rolled loop, where it cannot be an array's length.
            execution.frame().at = header.start;
            refusal.at(execution.location());
            builder.discard(attempt);
            paths = refusal.isLimit() ? null : unroll(header, entry, LAST_RESORT);
            if (paths == null) {
                throw refusal;
            }
            return paths;
        }
    }

    private @Nullable Paths unroll(BasicBlock header, JvmState entry, UnrollLimits limits) {
        Scope scope = builder.open();
        int sizeBefore = builder.size();
        Paths paths = Paths.to(header.index, entry.copy());
        for (int trips = 0; paths.leadTo(header.index); trips++) {
            int operations = builder.size() - sizeBefore;
            if (guarded != null && paths.byTarget.size() > 1 && limits.guardedTrips() < LAST_RESORT.guardedTrips()) {
                guarded.add(header);
                builder.discard(scope);
                return null;
            }
            if ((trips > limits.guardedTrips() && paths.byTarget.size() > 1)
                    || (trips > limits.trips() && operations > limits.trips())
                    || (trips > 1 && operations > limits.operations())
                    || trips > MAX_CONSTANT_TRIPS) {
                builder.discard(scope);
                return null;
            }
            try {
                paths = execution.branches.resume(paths, header.index, state -> execution.control.trip(header, state));
            } catch (Refusal refusal) {
                // The size that the trips before this one took may be all that is wrong.
                if (trips == 0 || builder.size() <= Execution.MAX_OPERATIONS) {
                    throw refusal;
                }
                builder.discard(scope);
                return null;
            }
            if (trips == 0) {
                observe(header, entry, paths);
            }
        }
        builder.keep(scope);
        return paths;
    }

    private void observe(BasicBlock header, JvmState entry, Paths afterFirstTrip) {
        Path back = afterFirstTrip.byTarget.get(header.index);
        afterFirstTrip.byTarget.forEach((target, path) -> {
            if (back != null && target != header.index) {
                execution.frame().at = header.start;
                execution.firstIterations.observe(execution.location(), entry, back, path);
            }
        });
    }

    /** Runs the body on ever more general states, until one stands for every trip. */
    private Paths roll(BasicBlock header, JvmState entry) {
        CarriedState carried = new CarriedState(execution, entry);
        for (int round = 0; round < MAX_WIDENINGS; round++) {
            Scope body = builder.open();
            JvmState head = carried.open();
            Paths exits = execution.control.trip(header, head.copy());
            Path back = exits.remove(header.index);
            if (back != null && carried.widen(head, back.state(), round > 2)) {
                builder.discard(body);
                continue;
            }
            List<Value> next = carried.valuesIn(back == null ? head : back.state());
            builder.close(body);
            List<Value> initial = carried.valuesIn(entry);
            LoopExit loop = new LoopExit(builder, body);
            exits.byTarget.replaceAll((_, path) -> {
                path.state().replace(loop::export);
                return new Path(loop.export(path.guard()), path.state());
            });
            execution.frame().at = header.start;
            int fault = execution.fault(
                    "loops repeat more than " + tripLimit + " times at one point; tripLimit(n) sets this limit");
            loop.finish(carried.variables(), initial, back == null ? Value.FALSE : back.guard(), next, fault);
            return exits;
        }
        throw CarriedState.growing();
    }
}
