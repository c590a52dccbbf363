package dev.jceed.internal.cache;

import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.SequencedMap;

/** Holds the code objects that the disk would not take. The least recently used goes first. */
final class MemoryStore {
    private final SequencedMap<Key, byte[]> entries = new LinkedHashMap<>(16, 0.75f, true);
    private final long maxBytes;
    private long bytes;

    MemoryStore(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    synchronized Optional<byte[]> read(Key key) {
        return Optional.ofNullable(entries.get(key));
    }

    synchronized void write(Key key, byte[] code) {
        if (code.length > maxBytes || entries.putIfAbsent(key, code) != null) {
            return;
        }
        bytes += code.length;
        while (bytes > maxBytes) {
            bytes -= entries.pollFirstEntry().getValue().length;
        }
    }
}
