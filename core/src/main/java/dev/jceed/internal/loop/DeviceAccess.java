package dev.jceed.internal.loop;

import java.util.List;
import java.util.Optional;

/**
 * Thrown where the host reads or writes a device's buffer as a loop would.
 *
 * <p>That also finds a loop's code. A lambda does not tell which method it stands for unless it is serializable, and then
 * the JVM's class-data archive cannot hold it. So {@link #methodOf} runs it on the host up to its first access, and looks at
 * the stack.
 */
public final class DeviceAccess extends IllegalStateException {
    private static final long serialVersionUID = 1;

    private static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    /** The frames up to the one that {@link #run} has called. */
    private final transient List<StackWalker.StackFrame> frames = WALKER.walk(stack -> stack.skip(1)
            .takeWhile(frame -> frame.getDeclaringClass() != DeviceAccess.class)
            .toList());

    DeviceAccess() {
        super("the host cannot reach a device's buffer entry by entry; use a loop, read or toArray");
    }

    /** The name of the method that implements a loop on a device, or nothing if no index below the count reaches its memory. */
    public static Optional<String> methodOf(Loop loop, long count) {
        try {
            for (long i = 0; i < Math.max(count, 1); i++) {
                run(loop, i);
            }
            return Optional.empty();
        } catch (DeviceAccess access) {
            StackWalker.StackFrame frame = access.frames.getLast();
            return Optional.of(frame.getDeclaringClass().getName() + "." + frame.getMethodName());
        }
    }

    private static void run(Loop loop, long i) {
        switch (loop) {
            case Loop.Body body -> body.run((int) i);
            case Loop.EntryBody body -> body.run(i);
            case Loop.Term term -> term.at((int) i);
            case Loop.EntryTerm term -> term.at(i);
            case Loop.SegmentTerm term -> term.at(0, (int) i);
        }
    }
}
