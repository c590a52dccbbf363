package dev.jceed.internal.fem.plot;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.jceed.internal.loop.Loops;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.Deflater;

/** Encodes a picture as a PNG of 8-bit red, green and blue. */
final class Png {
    private static final byte[] SIGNATURE = HexFormat.of().parseHex("89504e470d0a1a0a");
    private static final byte[] ZLIB_HEADER = HexFormat.of().parseHex("789c");
    private static final byte RGB = 2;
    private static final byte DIFFERENCE_FROM_LEFT = 1;

    /** The rows that one thread compresses. */
    private static final int BAND = 30;

    private Png() {}

    /** @param pixels as {@code 0xRRGGBB}, row by row from the top */
    static void write(OutputStream out, int width, int[] pixels) throws IOException {
        int height = pixels.length / width;
        byte[][] filtered = new byte[Math.ceilDiv(height, BAND)][];
        byte[][] bands = new byte[filtered.length][];
        Loops.host().forEach(bands.length, 3L * pixels.length, band -> {
            filtered[band] = filter(pixels, width, band * BAND, Math.min(BAND, height - band * BAND));
            bands[band] = deflate(filtered[band], band == bands.length - 1);
        });
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        Adler32 check = new Adler32();
        packed.write(ZLIB_HEADER);
        for (int band = 0; band < bands.length; band++) {
            packed.write(bands[band]);
            check.update(filtered[band]);
        }
        new DataOutputStream(packed).writeInt((int) check.getValue());
        ByteBuffer header = ByteBuffer.allocate(13).putInt(width).putInt(height);
        DataOutputStream data = new DataOutputStream(out);
        data.write(SIGNATURE);
        chunk(data, "IHDR", header.put((byte) Byte.SIZE).put(RGB).array());
        chunk(data, "IDAT", packed.toByteArray());
        chunk(data, "IEND", new byte[0]);
    }

    private static byte[] filter(int[] pixels, int width, int firstRow, int rows) {
        byte[] bytes = new byte[rows * (1 + 3 * width)];
        for (int row = 0; row < rows; row++) {
            filterRow(pixels, (firstRow + row) * width, width, bytes, row * (1 + 3 * width));
        }
        return bytes;
    }

    private static void filterRow(int[] pixels, int start, int width, byte[] bytes, int first) {
        bytes[first] = DIFFERENCE_FROM_LEFT;
        for (int x = 0, left = 0; x < width; x++) {
            int pixel = pixels[start + x];
            bytes[first + 3 * x + 1] = (byte) ((pixel >> 16) - (left >> 16));
            bytes[first + 3 * x + 2] = (byte) ((pixel >> 8) - (left >> 8));
            bytes[first + 3 * x + 3] = (byte) (pixel - left);
            left = pixel;
        }
    }

    /** A flush ends a band on a whole byte, so the bands join to one stream. */
    private static byte[] deflate(byte[] bytes, boolean isLast) {
        Deflater deflater = new Deflater(Deflater.DEFAULT_COMPRESSION, true);
        try {
            deflater.setInput(bytes);
            if (isLast) {
                deflater.finish();
            }
            // Bytes that do not compress grow by far less than this, so one call takes them all.
            byte[] packed = new byte[bytes.length + bytes.length / 8 + 64];
            return Arrays.copyOf(packed, deflater.deflate(packed, 0, packed.length, Deflater.SYNC_FLUSH));
        } finally {
            deflater.end();
        }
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
