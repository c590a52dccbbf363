package dev.jceed.internal.physics;

import dev.jceed.internal.ir.Value;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The control-flow paths that leave a piece of a method, by the index of the block that each leads to. At run time exactly one
 * guard holds, unless the program has failed. There is no path if the piece always fails.
 */
final class Paths {
    /** The target of a path that has left its method. */
    static final int RETURN = Integer.MAX_VALUE;

    record Path(Value guard, JvmState state) {}

    /** Unwinds an instruction that fails whenever it is reached, and so ends its path. */
    static final class End extends RuntimeException {
        private static final long serialVersionUID = 1;

        End() {
            super(null, null, false, false);
        }
    }

    final NavigableMap<Integer, Path> byTarget = new TreeMap<>();

    static Paths to(int target, JvmState state) {
        Paths paths = new Paths();
        paths.byTarget.put(target, new Path(Value.TRUE, state));
        return paths;
    }

    boolean isEmpty() {
        return byTarget.isEmpty();
    }

    boolean leadTo(int target) {
        return byTarget.containsKey(target);
    }

    /** Takes out a path. The guards that are left then count only where that path is not taken. */
    @Nullable
    Path remove(int target) {
        Path path = byTarget.remove(target);
        if (byTarget.size() == 1) {
            Map.Entry<Integer, Path> only = byTarget.firstEntry();
            byTarget.put(only.getKey(), new Path(Value.TRUE, only.getValue().state()));
        }
        return path;
    }

    /** Gives the caller the heap of the path that returned, and returns its result. */
    Datum returnTo(JvmState caller) {
        Path path = byTarget.get(RETURN);
        if (path == null) {
            throw new End();
        }
        caller.heap = path.state().heap;
        return path.state().slots[0];
    }
}
