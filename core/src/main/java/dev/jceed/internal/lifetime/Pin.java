package dev.jceed.internal.lifetime;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps callers' segments from being closed while a task runs, for one thread at a time.
 *
 * <p>The only thing that holds a segment open is a downcall that has it as an argument, and a launch with its wait is
 * several downcalls. So the task runs inside one more downcall, whose target is an upcall to Java.
 */
public final class Pin {
    private static final ThreadLocal<@Nullable Pin> CURRENT = new ThreadLocal<>();

    private final List<MemorySegment> waiting = new ArrayList<>();
    private @Nullable Consumer<Object> task;
    private @Nullable Object argument;
    private @Nullable Throwable failure;

    /** Adds an off-heap segment to those that the next {@link #run} holds. One segment holds its whole arena. */
    public void add(MemorySegment segment) {
        // Each held segment takes a nested call, and the parts of a composite repeat the same few arenas.
        for (int i = 0; i < waiting.size(); i++) {
            if (waiting.get(i).scope().equals(segment.scope())) {
                return;
            }
        }
        waiting.add(segment);
    }

    public boolean isEmpty() {
        return waiting.isEmpty();
    }

    /** Runs the task on its argument while the added segments cannot be closed, and forgets them. Allocates nothing. */
    @SuppressWarnings("unchecked") // the task gets no other argument
    public <T> void run(Consumer<T> work, T workArgument) {
        task = (Consumer<Object>) work;
        argument = workArgument;
        CURRENT.set(this);
        descend();
        Throwable thrown = failure;
        CURRENT.set(null);
        waiting.clear();
        task = null;
        argument = null;
        failure = null;
        if (thrown instanceof Error error) {
            throw error;
        } else if (thrown != null) {
            throw (RuntimeException) thrown;
        }
    }

    /** Never throws: an exception that leaves an upcall ends the JVM. */
    private void descend() {
        try {
            if (waiting.isEmpty()) {
                requireNonNull(task).accept(requireNonNull(argument));
            } else {
                hold(waiting.removeLast());
            }
        } catch (Throwable thrown) {
            failure = thrown;
        }
    }

    /** What the task throws is caught inside the upcall, so an exception here is the downcall's refusal. */
    private static void hold(MemorySegment segment) throws Throwable {
        try {
            RoundTrip.HOLD.invokeExact(segment);
        } catch (IllegalStateException e) {
            throw new IllegalStateException(
                    "the memory lent or given to this call has been closed by another thread", e);
        }
    }

    /** Linked at the first use, which many programs never reach. */
    private static final class RoundTrip {
        static final MethodHandle HOLD = link();

        @SuppressWarnings("restricted")
        private static MethodHandle link() {
            try {
                MethodHandle resume = MethodHandles.lookup()
                        .findStatic(RoundTrip.class, "resume", MethodType.methodType(void.class, long.class));
                Linker linker = Linker.nativeLinker();
                MemorySegment stub = linker.upcallStub(resume, FunctionDescriptor.ofVoid(JAVA_LONG), Arena.global());
                return linker.downcallHandle(stub, FunctionDescriptor.ofVoid(ADDRESS));
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("cannot find the upcall's target", e);
            }
        }

        @SuppressWarnings("unused") // the target of the upcall
        private static void resume(long address) {
            requireNonNull(CURRENT.get()).descend();
        }
    }
}
