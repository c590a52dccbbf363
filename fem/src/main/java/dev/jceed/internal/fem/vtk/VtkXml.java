package dev.jceed.internal.fem.vtk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;

/** The syntax of VTK's XML. Arrays are inline, in Base64, which keeps every bit and keeps the file valid XML. */
public final class VtkXml {
    /** Writes one entry of an array. It is called for each in turn. */
    interface Entries {
        void put(int index, ByteBuffer into);
    }

    private static final int CHUNK = 3 << 14;

    private final OutputStream out;

    VtkXml(OutputStream out, String type, String version) throws IOException {
        this.out = out;
        line("<?xml version=\"1.0\" encoding=\"UTF-8\"?>");
        line("<VTKFile type=\"" + type + "\" version=\"" + version
                + "\" byte_order=\"LittleEndian\" header_type=\"UInt64\">");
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
        line("<DataArray" + heading("Float64", name, values.length / components)
                + attribute("NumberOfComponents", components) + ">");
        data((long) Double.BYTES * values.length, values.length, (i, into) -> into.putDouble(values[i]));
        line("</DataArray>");
    }

    /** An array of signed integers that take so many bytes each, or of unsigned single bytes. */
    void integers(String name, int bytes, int count, Entries entries) throws IOException {
        line("<DataArray" + heading(bytes == 1 ? "UInt8" : "Int" + Byte.SIZE * bytes, name, count) + ">");
        data((long) bytes * count, count, entries);
        line("</DataArray>");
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
        line("<Array" + heading("String", name, values.size()) + ">");
        data(bytes.length, bytes.length, (i, into) -> into.put(bytes[i]));
        line("</Array>");
    }

    private static String heading(String type, String name, int tuples) {
        return attribute("type", type)
                + attribute("Name", name)
                + attribute("NumberOfTuples", tuples)
                + attribute("format", "binary");
    }

    /** The length and the entries are one run of Base64, so every piece but the last has a multiple of 3 bytes. */
    private void data(long length, int count, Entries entries) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(CHUNK + Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        buffer.putLong(length);
        for (int i = 0; i < count; i++) {
            entries.put(i, buffer);
            if (buffer.position() >= CHUNK) {
                drain(buffer, CHUNK);
            }
        }
        drain(buffer, buffer.position());
        line("");
    }

    private void drain(ByteBuffer buffer, int bytes) throws IOException {
        byte[] piece = new byte[bytes];
        buffer.flip().get(piece).compact();
        out.write(Base64.getEncoder().encode(piece));
    }

    void end() throws IOException {
        line("</VTKFile>");
    }
}
