package dev.jceed.internal.fem.loop;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.internal.loop.LoopAccess;
import dev.jceed.internal.loop.LoopVector;
import dev.jceed.internal.loop.Loops;

/** {@link LoopAccess}, with the types that core's internal packages cannot name. */
public final class CeedLoops {
    private CeedLoops() {}

    /** Opens loops for a set-up that touches about so many entries. A GPU leaves a small one to the host. */
    public static Loops open(Ceed ceed, long work) {
        return LoopAccess.Installed.get().open(ceed, work);
    }

    public static LoopVector vector(CeedVector vector) {
        return LoopAccess.Installed.get().vector(vector);
    }
}
