package dev.jceed.internal.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** The SHA-256 digest, in hexadecimal, of everything that decides a code object. */
record Key(String hex) {
    static final int SEAL_BYTES = 32;

    static Key of(String... parts) {
        MessageDigest digest = sha256();
        for (String part : parts) {
            byte[] bytes = part.getBytes(UTF_8);
            // The length keeps ("ab", "c") apart from ("a", "bc").
            digest.update(
                    ByteBuffer.allocate(Integer.BYTES).putInt(bytes.length).array());
            digest.update(bytes);
        }
        return new Key(HexFormat.of().formatHex(digest.digest()));
    }

    /** A checksum that holds only for this code under this key, so a renamed file fails it too. */
    byte[] seal(byte[] code) {
        MessageDigest digest = sha256();
        digest.update(hex.getBytes(UTF_8));
        return digest.digest(code);
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java runtime has SHA-256", e);
        }
    }
}
