package dev.jceed.internal.physics;

import dev.jceed.internal.ir.ProgramBuilder;
import dev.jceed.internal.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.objectweb.asm.tree.AbstractInsnNode;

/** One symbolic execution of a body: its parts, its call stack and its limits. */
final class Execution {
    static final int MAX_STEPS = 20_000_000;
    static final int MAX_OPERATIONS = 100_000;
    static final int MAX_CALL_DEPTH = 100;

    /** A method that is running, and the instruction that it has reached. */
    static final class Frame {
        final Bytecode code;
        int at;

        private Frame(Bytecode code) {
            this.code = code;
        }
    }

    final ProgramBuilder builder = new ProgramBuilder();
    final Selects selects = new Selects(builder);
    final FirstIterations firstIterations = new FirstIterations();
    final ClassFiles classes;
    final Constants constants;
    final Branches branches = new Branches(this, builder);
    final Control control = new Control(this, builder);
    final Loops loops;
    final Instructions instructions = new Instructions(this, builder);
    final References references = new References(this);
    final FieldAccess fields = new FieldAccess(this);
    final ArrayAccess arrays;
    final Inliner inliner = new Inliner(this);

    private final Set<Class<?>> adapters;
    private final List<Frame> frames = new ArrayList<>();
    private int steps;
    private int objects;

    /** Local arrays whose shape is {@code inMemory} are kept in memory, and all others as a value for each element. */
    Execution(
            ClassFiles classes, Constants constants, Set<Class<?>> adapters, Set<ObjectType> inMemory, int tripLimit) {
        this.classes = classes;
        this.constants = constants;
        this.adapters = adapters;
        loops = new Loops(this, tripLimit);
        arrays = new ArrayAccess(this, builder, inMemory);
    }

    Frame frame() {
        return frames.getLast();
    }

    /** The instruction that is running. */
    AbstractInsnNode instruction() {
        return frame().code.instruction(frame().at);
    }

    /** Runs something with a new frame for a method. */
    <T> T inside(Bytecode code, Supplier<T> action) {
        if (frames.size() == MAX_CALL_DEPTH) {
            throw Refusal.pastLimit(
                    "calls of " + code.name() + " more than " + MAX_CALL_DEPTH + " deep",
                    "Recursion must end at a depth that does not depend on data. Write it as a loop");
        }
        frames.add(new Frame(code));
        try {
            return action.get();
        } finally {
            frames.removeLast();
        }
    }

    /** Counts one instruction. */
    void step() {
        steps(1);
    }

    /** Counts work that is worth many instructions. */
    void steps(int count) {
        steps += count;
        if (steps > MAX_STEPS) {
            throw Refusal.pastLimit(
                    "a body that takes more than " + MAX_STEPS + " steps to translate",
                    "Compute what is constant beforehand, and capture the result");
        }
        if (builder.size() > MAX_OPERATIONS) {
            throw Refusal.pastLimit(
                    "a body of more than " + MAX_OPERATIONS + " operations",
                    "Use loops in place of recursion or repeated code, or split it into several operators");
        }
    }

    /** The id that the next object will get. */
    int nextId() {
        return objects;
    }

    int newId() {
        return objects++;
    }

    Datum.Local allocate(JvmState state, ObjectType shape, Datum... slots) {
        int id = newId();
        state.heap.put(id, shape, slots, false);
        return new Datum.Local(id);
    }

    /** The class with an internal name, as the running method sees it. */
    Class<?> resolve(String internalName) {
        return classes.resolve(frame().code.owner, internalName);
    }

    /** Fails the program where a condition holds. If it always does, the path ends here. */
    void failIf(Value condition, String problem) {
        Value known = builder.known(condition);
        if (!known.equals(Value.FALSE)) {
            builder.fail(known, fault(problem));
            if (known.equals(Value.TRUE)) {
                throw new Paths.End();
            }
        }
    }

    /** The code of a fault at the running instruction. Lines play no part in it, so they cannot change a kernel. */
    int fault(String problem) {
        List<Object> key = new ArrayList<>(List.of(problem));
        frames.forEach(frame -> key.add(frame.code.instruction(frame.at)));
        return builder.fault(key, () -> location().isEmpty() ? problem : location() + ": " + problem);
    }

    /** The user's innermost line, and the line of the body that led there. It is empty if no user's code is running. */
    String location() {
        List<String> lines = frames.stream()
                .filter(frame -> !ClassFiles.isPlatform(frame.code.owner) && !adapters.contains(frame.code.owner))
                .map(frame -> frame.code.location(frame.at))
                .toList();
        if (lines.isEmpty()) {
            return "";
        }
        return lines.getLast() + (lines.getFirst().equals(lines.getLast()) ? "" : ", reached from " + lines.getFirst());
    }

    /** What to call a method of the JDK in a message: the one that the user called, if this is deep inside it. */
    String calledByUser(String name) {
        String outermost = name;
        for (int i = frames.size() - 1; i >= 0 && ClassFiles.isPlatform(frames.get(i).code.owner); i--) {
            outermost = frames.get(i).code.name();
        }
        return outermost;
    }
}
