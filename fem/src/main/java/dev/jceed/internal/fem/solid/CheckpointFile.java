package dev.jceed.internal.fem.solid;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jceed.FileReplacement;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;

/** Named arrays of doubles in a file with a version and a checksum. docs/solids.md has the layout. */
public final class CheckpointFile {
    public static final int VERSION = 1;

    private static final byte[] MAGIC = "JCEEDCKP".getBytes(US_ASCII);
    private static final int CHUNK = 8192;

    private final Path file;
    private final Map<String, double[]> arrays = new LinkedHashMap<>();

    /** The bytes before the checksum that are yet to be read. */
    private long left;

    private CheckpointFile(Path file) {
        this.file = file;
    }

    public static void write(Path file, Map<String, double[]> arrays) throws IOException {
        FileReplacement.write(file, stream -> write(stream, arrays));
    }

    private static void write(OutputStream stream, Map<String, double[]> arrays) throws IOException {
        CRC32 checksum = new CRC32();
        DataOutputStream out = new DataOutputStream(new CheckedOutputStream(stream, checksum));
        out.write(MAGIC);
        out.writeInt(VERSION);
        ByteBuffer chunk = ByteBuffer.allocate(CHUNK * Double.BYTES);
        for (Map.Entry<String, double[]> array : arrays.entrySet()) {
            byte[] name = array.getKey().getBytes(UTF_8);
            double[] values = array.getValue();
            out.writeInt(name.length);
            out.write(name);
            out.writeInt(values.length);
            for (long at = 0; at < values.length; at += CHUNK) {
                int count = (int) Math.min(CHUNK, values.length - at);
                chunk.asDoubleBuffer().put(values, (int) at, count);
                out.write(chunk.array(), 0, count * Double.BYTES);
            }
        }
        out.writeInt((int) checksum.getValue());
        out.flush();
    }

    /** Throws {@link IllegalArgumentException} for a file that is unreadable, damaged or of another kind or version. */
    public static CheckpointFile read(Path file) {
        CheckpointFile result = new CheckpointFile(file);
        try (FileChannel channel = FileChannel.open(file)) {
            result.verify(channel);
            result.parse(channel);
            return result;
        } catch (NoSuchFileException _) {
            throw result.refusal("does not exist");
        } catch (AccessDeniedException _) {
            throw result.refusal("cannot be read: there is no permission");
        } catch (IOException e) {
            throw result.refusal("cannot be read: " + e.getMessage());
        }
    }

    /** Before anything else is believed, the version included. */
    private void verify(FileChannel channel) throws IOException {
        CRC32 checksum = new CRC32();
        DataInputStream in = new DataInputStream(new CheckedInputStream(Channels.newInputStream(channel), checksum));
        byte[] start = in.readNBytes(MAGIC.length);
        if (!Arrays.equals(start, Arrays.copyOf(MAGIC, start.length))) {
            throw refusal("is no checkpoint of jceed's, or its start is damaged");
        }
        left = channel.size() - MAGIC.length - Integer.BYTES;
        if (left < Integer.BYTES) {
            throw damaged("it ends after " + channel.size() + " bytes");
        }
        byte[] chunk = new byte[CHUNK * Double.BYTES];
        for (long rest = left; rest > 0; rest -= chunk.length) {
            in.readFully(chunk, 0, (int) Math.min(rest, chunk.length));
        }
        if ((int) checksum.getValue() != in.readInt()) {
            throw damaged("its checksum does not match, so it was cut short or changed");
        }
    }

    private void parse(FileChannel channel) throws IOException {
        DataInputStream in =
                new DataInputStream(new BufferedInputStream(Channels.newInputStream(channel.position(MAGIC.length))));
        int version = in.readInt();
        left -= Integer.BYTES;
        if (version != VERSION) {
            throw refusal("has format version " + version + ", and this jceed reads only version " + VERSION);
        }
        ByteBuffer chunk = ByteBuffer.allocate(CHUNK * Double.BYTES);
        while (left > 0) {
            String name = new String(in.readNBytes(count(in, 1)), UTF_8);
            double[] values = new double[count(in, Double.BYTES)];
            for (long at = 0; at < values.length; at += CHUNK) {
                int count = (int) Math.min(CHUNK, values.length - at);
                in.readFully(chunk.array(), 0, count * Double.BYTES);
                chunk.asDoubleBuffer().get(values, (int) at, count);
            }
            arrays.put(name, values);
        }
    }

    private int count(DataInputStream in, int bytesEach) throws IOException {
        int count = left < Integer.BYTES ? -1 : in.readInt();
        left -= Integer.BYTES + (long) count * bytesEach;
        if (count < 0 || left < 0) {
            throw damaged("an array runs past its end");
        }
        return count;
    }

    public boolean has(String name) {
        return arrays.containsKey(name);
    }

    /** The array itself, which must exist. */
    public double[] array(String name) {
        double[] values = arrays.get(name);
        if (values == null) {
            throw damaged("it lacks the array '" + name + "'");
        }
        return values;
    }

    public double[] array(String name, int length) {
        double[] values = array(name);
        if (values.length != length) {
            throw damaged("its array '" + name + "' has " + values.length + " values, not " + length);
        }
        return values;
    }

    public IllegalArgumentException damaged(String cause) {
        return refusal("is damaged: " + cause);
    }

    public IllegalArgumentException foreign(String cause) {
        return refusal("is from another problem: " + cause);
    }

    private IllegalArgumentException refusal(String predicate) {
        return new IllegalArgumentException("the checkpoint " + file + " " + predicate);
    }
}
