package dev.jceed.internal.fem.vtk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jceed.internal.loop.Loops;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;

/** The syntax of VTK's XML. Arrays are inline, in Base64, which keeps every bit and keeps the file valid XML. */
public final class VtkXml {
    /** The bytes that a thread encodes at once, which are a multiple of 3 so that the pieces join. */
    private static final int PIECE = 3 << 15;

    /** The pieces that are encoded side by side, and then written. */
    private static final int BATCH = 32;

    private final OutputStream out;
    private final byte[][] raw = new byte[BATCH][0];
    private final byte[][] encoded = new byte[BATCH][0];

    VtkXml(OutputStream out, String type, String version) throws IOException {
        this.out = out;
        line("<?xml version=\"1.0\" encoding=\"UTF-8\"?>");
        String order = ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN) ? "LittleEndian" : "BigEndian";
        line("<VTKFile" + attribute("type", type) + attribute("version", version) + attribute("byte_order", order)
                + attribute("header_type", "UInt64") + ">");
    }

    /** Returns a name that an attribute can hold, and refuses any other. */
    public static String checkName(String name) {
        if (name.isBlank() || name.codePoints().anyMatch(VtkXml::isUnfit)) {
            throw new IllegalArgumentException("a name in a VTK file must not be blank or have control characters: \""
                    + name.replaceAll("\\p{Cc}", "?") + '"');
        }
        return name;
    }

    private static boolean isUnfit(int c) {
        return Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE || c == 0xFFFE || c == 0xFFFF;
    }

    static String attribute(String key, Object value) {
        String text = value.toString()
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
        return " " + key + "=\"" + text + '"';
    }

    void line(String text) throws IOException {
        out.write((text + "\n").getBytes(UTF_8));
    }

    void doubles(String name, int components, double[] values) throws IOException {
        String heading = heading("Float64", name, values.length / components);
        array("DataArray", heading + attribute("NumberOfComponents", components), MemorySegment.ofArray(values));
    }

    void integers(String name, int[] values) throws IOException {
        array("DataArray", heading("Int32", name, values.length), MemorySegment.ofArray(values));
    }

    void unsignedBytes(String name, byte[] values) throws IOException {
        array("DataArray", heading("UInt8", name, values.length), MemorySegment.ofArray(values));
    }

    /** Announces an array of the pieces of a .pvtu file. */
    void declare(String type, String name, int components) throws IOException {
        line("<PDataArray" + attribute("type", type) + attribute("Name", name)
                + attribute("NumberOfComponents", components) + "/>");
    }

    void strings(String name, List<String> values) throws IOException {
        byte[] bytes = values.stream()
                .map(value -> value.replace('\0', ' ') + '\0')
                .collect(Collectors.joining())
                .getBytes(UTF_8);
        array("Array", heading("String", name, values.size()), MemorySegment.ofArray(bytes));
    }

    private static String heading(String type, String name, int tuples) {
        return attribute("type", type)
                + attribute("Name", name)
                + attribute("NumberOfTuples", tuples)
                + attribute("format", "binary");
    }

    /** The length and the entries are one run of Base64, which all cores encode. */
    private void array(String tag, String attributes, MemorySegment entries) throws IOException {
        line("<" + tag + attributes + ">");
        int pieces = (int) Math.ceilDiv(Long.BYTES + entries.byteSize(), PIECE);
        for (int done = 0; done < pieces; done += BATCH) {
            int first = done;
            int count = Math.min(BATCH, pieces - done);
            Loops.host().forEach(count, (long) count * PIECE, slot -> encode(entries, first + slot, slot));
            for (int slot = 0; slot < count; slot++) {
                out.write(encoded[slot]);
            }
        }
        line("\n</" + tag + ">");
    }

    private void encode(MemorySegment entries, int piece, int slot) {
        int header = piece == 0 ? Long.BYTES : 0;
        long start = (long) piece * PIECE + header - Long.BYTES;
        int length = (int) Math.min(PIECE, header + entries.byteSize() - start);
        if (raw[slot].length != length) {
            raw[slot] = new byte[length];
            encoded[slot] = new byte[4 * Math.ceilDiv(length, 3)];
        }
        if (piece == 0) {
            ByteBuffer.wrap(raw[slot]).order(ByteOrder.nativeOrder()).putLong(entries.byteSize());
        }
        MemorySegment.copy(entries, start, MemorySegment.ofArray(raw[slot]), header, (long) length - header);
        Base64.getEncoder().encode(raw[slot], encoded[slot]);
    }

    void end() throws IOException {
        line("</VTKFile>");
    }
}
