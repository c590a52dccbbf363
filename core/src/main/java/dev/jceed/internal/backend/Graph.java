package dev.jceed.internal.backend;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Commands that a backend starts with one call, in place of their own launches. */
public interface Graph {
    List<Command> commands();

    /** An {@code int} for each command that {@link Command#storesFaults}, in order. */
    MemorySegment faultWords();

    /** Starts the commands that will get the next tickets, and returns the failure of them all if it cannot. */
    @Nullable
    Failure launch();
}
