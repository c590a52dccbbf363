package dev.jceed.internal.fem.plot;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.zip.CRC32;
import java.util.zip.DeflaterOutputStream;

/** Encodes a picture as a PNG of 8-bit red, green and blue. */
final class Png {
    private static final byte[] SIGNATURE = HexFormat.of().parseHex("89504e470d0a1a0a");
    private static final byte RGB = 2;
    private static final byte DIFFERENCE_FROM_LEFT = 1;

    private Png() {}

    /** @param pixels as {@code 0xRRGGBB}, row by row from the top */
    static void write(OutputStream out, int width, int[] pixels) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream rows = new DeflaterOutputStream(packed)) {
            for (int start = 0; start < pixels.length; start += width) {
                ByteBuffer row = ByteBuffer.allocate(1 + 3 * width).put(DIFFERENCE_FROM_LEFT);
                for (int x = 0, left = 0; x < width; left = pixels[start + x], x++) {
                    for (int shift = 16; shift >= 0; shift -= 8) {
                        row.put((byte) ((pixels[start + x] >> shift) - (left >> shift)));
                    }
                }
                rows.write(row.array());
            }
        }
        ByteBuffer header = ByteBuffer.allocate(13).putInt(width).putInt(pixels.length / width);
        DataOutputStream data = new DataOutputStream(out);
        data.write(SIGNATURE);
        chunk(data, "IHDR", header.put((byte) Byte.SIZE).put(RGB).array());
        chunk(data, "IDAT", packed.toByteArray());
        chunk(data, "IEND", new byte[0]);
    }

    private static void chunk(DataOutputStream out, String type, byte[] content) throws IOException {
        CRC32 check = new CRC32();
        check.update(type.getBytes(US_ASCII));
        check.update(content);
        out.writeInt(content.length);
        out.writeBytes(type);
        out.write(content);
        out.writeInt((int) check.getValue());
    }
}
