package dev.jceed.internal.bridge;

import dev.jceed.internal.lifetime.Scope;
import java.util.ArrayList;
import java.util.List;

/** The streams that may still hold work which uses a buffer or a module. A closed stream holds none. */
final class StreamUses {
    private final List<BridgeStream> streams = new ArrayList<>();

    void add(BridgeStream stream) {
        if (!streams.contains(stream)) {
            streams.removeIf(other -> other.handleIfOpen() == null);
            streams.add(stream);
        }
    }

    /** Waits for all of them, even if a wait fails. */
    void await() {
        Scope waits = new Scope();
        streams.forEach(stream -> waits.onClose(stream::awaitIfOpen));
        streams.clear();
        waits.close();
    }
}
