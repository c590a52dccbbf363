package dev.jceed.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.stream.Stream;

/** Where the tests keep what they build, apart from the sources and from the user's own kernel cache. */
public final class Folders {
    private Folders() {}

    /** A folder that outlives the JVM. Libraries are loaded from it, so it must be the user's alone. */
    static Path lasting() throws IOException {
        Object user = Files.getAttribute(Path.of("/proc/self"), "unix:uid");
        Path standard = Path.of(System.getProperty("java.io.tmpdir"), "jceed-test-" + user);
        Path folder = Path.of(System.getProperty("jceed.test.folder", standard.toString()));
        Files.createDirectories(
                folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        if (!Files.getAttribute(folder, "unix:uid", LinkOption.NOFOLLOW_LINKS).equals(user)) {
            throw new IOException(folder + " belongs to another user. Name a folder with -Djceed.test.folder.");
        }
        return folder.toAbsolutePath();
    }

    /** An empty folder that goes when the JVM ends. */
    public static Path temporary(String prefix) {
        try {
            Path folder = Files.createTempDirectory(prefix);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(folder)));
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void delete(Path folder) {
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
