package dev.jceed.internal.fem.solver;

import dev.jceed.CeedVector;
import dev.jceed.EntryList;
import dev.jceed.fem.LinearMap;
import dev.jceed.fem.RecordableMap;

/** A map whose output is set to zero in the fixed (Dirichlet) entries. */
public record ConstrainedMap(LinearMap map, EntryList fixed) implements RecordableMap {
    @Override
    public void apply(CeedVector input, CeedVector output) {
        map.apply(input, output);
        output.fill(0, fixed);
    }

    @Override
    public boolean isRecordable() {
        return Replays.takes(map);
    }
}
