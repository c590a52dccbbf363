package dev.jceed.internal.fem.solver;

import dev.jceed.Ceed;
import dev.jceed.fem.LinearMap;
import dev.jceed.fem.RecordableMap;
import org.jspecify.annotations.Nullable;

/** Decides what a solver records and replays. */
final class Replays {
    private Replays() {}

    /** Whether a map, if there is one, can be recorded now. */
    static boolean takes(@Nullable LinearMap map) {
        return map == null || (map instanceof RecordableMap recordable && recordable.isRecordable());
    }

    /** A CPU has no launches to save. */
    static boolean payOn(Ceed ceed) {
        return ceed.resource().startsWith("/gpu");
    }
}
