package dev.jceed.internal.cache;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.System.Logger.Level;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;

/**
 * One file for each key: the seal, then the code. A file appears by an atomic rename and is never written again, so
 * readers need no lock. Its modification time is the time of its last use. Files of other names are left alone.
 */
final class DiskStore {
    /** This process's user, spelt as the file system spells owners. */
    static final String USER = user();

    static final FileAttribute<?> OWNER_ONLY =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));

    private static final Pattern ENTRY = Pattern.compile("[0-9a-f]{64}\\.kernel");
    private static final Pattern PARTIAL = Pattern.compile("[0-9a-f]{64}(-.*\\.partial|\\.lock)");
    private static final Duration ABANDONED_AFTER = Duration.ofHours(1);

    /** A process that has held a kernel's lock for so long may have been stopped. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Path folder;
    private final long maxBytes;
    private final AtomicBoolean warned = new AtomicBoolean();

    private record Entry(Path file, long bytes, FileTime used) {}

    DiskStore(Path folder, long maxBytes) {
        this.folder = folder;
        this.maxBytes = maxBytes;
    }

    /** The code, unless its file is missing, damaged or not to be trusted. */
    Optional<byte[]> read(Key key) {
        Path file = file(key);
        try {
            requirePrivate(folder, Files.readAttributes(folder, PosixFileAttributes.class));
            PosixFileAttributes attributes = Files.readAttributes(file, PosixFileAttributes.class, NOFOLLOW_LINKS);
            requirePrivate(file, attributes);
            if (!attributes.isRegularFile() || attributes.size() > maxBytes) {
                return Optional.empty();
            }
            Optional<byte[]> code = unseal(key, Files.readAllBytes(file));
            touch(file);
            return code;
        } catch (IOException | UnsupportedOperationException e) {
            return Optional.empty();
        }
    }

    private static Optional<byte[]> unseal(Key key, byte[] content) {
        if (content.length < Key.SEAL_BYTES) {
            return Optional.empty();
        }
        byte[] seal = Arrays.copyOf(content, Key.SEAL_BYTES);
        return Optional.of(Arrays.copyOfRange(content, Key.SEAL_BYTES, content.length))
                .filter(code -> Arrays.equals(seal, key.seal(code)));
    }

    boolean contains(Key key) {
        return Files.exists(file(key));
    }

    /** Waits while another process compiles this key's kernel. */
    CompilationLock lock(Key key) {
        try {
            prepareFolder();
            return CompilationLock.acquire(folder.resolve(key.hex() + ".lock"), PATIENCE);
        } catch (IOException | UnsupportedOperationException _) {
            // The write that follows fails too, and says why.
            return CompilationLock.NONE;
        }
    }

    /** Stores the code, and says whether that worked. */
    boolean write(Key key, byte[] code) {
        if ((long) Key.SEAL_BYTES + code.length > maxBytes) {
            return false;
        }
        try {
            prepareFolder();
            try {
                publish(key, code);
            } finally {
                trim();
            }
            return true;
        } catch (IOException | DirectoryIteratorException | UnsupportedOperationException e) {
            if (!warned.getAndSet(true)) {
                log().log(
                                Level.WARNING,
                                "The kernel cache in " + folder + " cannot be used, so the next process compiles again."
                                        + " Set JCEED_CACHE to a folder of your own that has room. Cause: " + e);
            }
            return false;
        }
    }

    private void prepareFolder() throws IOException {
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
        requirePrivate(folder, Files.readAttributes(folder, PosixFileAttributes.class));
    }

    private void publish(Key key, byte[] code) throws IOException {
        Path partial = Files.createTempFile(folder, key.hex() + "-", ".partial", OWNER_ONLY);
        try {
            try (OutputStream out = Files.newOutputStream(partial)) {
                out.write(key.seal(code));
                out.write(code);
            }
            touch(partial);
            Files.move(partial, file(key), StandardCopyOption.ATOMIC_MOVE, StandardCopyOption.REPLACE_EXISTING);
        } finally {
            discard(partial);
        }
    }

    /** Deletes what dead writers left, and then the least recently used entries until the rest fit. */
    private void trim() throws IOException {
        FileTime abandoned = FileTime.from(Instant.now().minus(ABANDONED_AFTER));
        List<Entry> entries = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                String name = String.valueOf(file.getFileName());
                if (ENTRY.matcher(name).matches()) {
                    describe(file).ifPresent(entries::add);
                } else if (PARTIAL.matcher(name).matches()) {
                    describe(file)
                            .filter(partial -> partial.used.compareTo(abandoned) < 0)
                            .ifPresent(partial -> discard(partial.file));
                }
            }
        }
        entries.sort(Comparator.comparing(Entry::used).reversed());
        long total = 0;
        for (Entry entry : entries) {
            total += entry.bytes;
            if (total > maxBytes) {
                discard(entry.file);
            }
        }
    }

    /** Empty if another process has removed the file meanwhile. */
    private static Optional<Entry> describe(Path file) throws IOException {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS);
            return Optional.of(new Entry(file, attributes.size(), attributes.lastModifiedTime()));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    /** A seal shows damage, not forgery. Only ownership keeps another user's code off this user's device. */
    private static void requirePrivate(Path path, PosixFileAttributes attributes) throws IOException {
        String owner = attributes.owner().getName();
        if (!owner.equals(USER)) {
            throw new IOException(path + " belongs to " + owner + ", not to " + USER);
        }
        if (attributes.permissions().contains(PosixFilePermission.GROUP_WRITE)
                || attributes.permissions().contains(PosixFilePermission.OTHERS_WRITE)) {
            throw new IOException("other users can write to " + path + "; chmod 700 makes it private");
        }
    }

    private Path file(Key key) {
        return folder.resolve(key.hex() + ".kernel");
    }

    private static void touch(Path file) {
        try {
            Files.setLastModifiedTime(file, FileTime.from(Instant.now()));
        } catch (IOException e) {
            log().log(Level.DEBUG, "The use of a cached kernel was not recorded", e);
        }
    }

    /** Deletes a file if it can. One that stays costs space and nothing else. */
    static void discard(Path file) {
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            log().log(Level.DEBUG, "A kernel's file was not deleted", e);
        }
    }

    /** Not a constant, since the first logger of a process takes tens of milliseconds. */
    static System.Logger log() {
        return System.getLogger("dev.jceed.cache");
    }

    private static String user() {
        try {
            // Unlike user.name, this also names a user whom the system does not list.
            return Files.getOwner(Path.of("/proc/self")).getName();
        } catch (IOException e) {
            return System.getProperty("user.name");
        }
    }
}
