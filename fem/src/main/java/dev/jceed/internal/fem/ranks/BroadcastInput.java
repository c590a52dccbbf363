package dev.jceed.internal.fem.ranks;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Rank 0's stream on every rank, a chunk at a time. Reading is collective, so all must read equally far. */
public final class BroadcastInput extends InputStream {
    private static final int CHUNK_BYTES = 1 << 20;

    private final Collectives ranks;
    private final InputStream source;
    private ByteBuffer chunk = ByteBuffer.allocate(0);
    private boolean ended;

    /** Reads the source on rank 0 alone, and closes it on none. */
    public BroadcastInput(Collectives ranks, InputStream source) {
        this.ranks = ranks;
        this.source = source;
    }

    @Override
    public int read() throws IOException {
        return fill() ? Byte.toUnsignedInt(chunk.get()) : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        if (length > 0 && !fill()) {
            return -1;
        }
        int count = Math.min(length, chunk.remaining());
        chunk.get(target, offset, count);
        return count;
    }

    /** Fetches a chunk if the last is used up, and returns false at the end. */
    private boolean fill() throws IOException {
        if (!chunk.hasRemaining() && !ended) {
            long[] words = ranks.join(ranks.agreeing(
                    IOException.class, IOException::new, () -> ranks.rank() == 0 ? nextWords() : new long[0]));
            chunk = ByteBuffer.allocate(words.length * Long.BYTES);
            chunk.asLongBuffer().put(words, 1, words.length - 1);
            chunk.limit((int) words[0]);
            ended = words[0] < CHUNK_BYTES;
        }
        return chunk.hasRemaining();
    }

    /** The number of bytes, and then the bytes. */
    private long[] nextWords() throws IOException {
        byte[] bytes = source.readNBytes(CHUNK_BYTES);
        int count = Math.ceilDiv(bytes.length, Long.BYTES);
        long[] words = new long[1 + count];
        words[0] = bytes.length;
        ByteBuffer.wrap(Arrays.copyOf(bytes, count * Long.BYTES)).asLongBuffer().get(words, 1, count);
        return words;
    }
}
