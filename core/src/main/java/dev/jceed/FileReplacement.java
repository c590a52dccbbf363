package dev.jceed;

import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.UUID;

/**
 * Writes a file under a temporary name beside it, and renames it once it is on the disk. After any failure an earlier
 * file is as it was, and the temporary one is gone. Otherwise the result is that of writing in place: a symbolic link
 * leads to the new content, permissions stay, a read-only file is refused, and a pipe or a device just gets the bytes.
 * An interrupt does not end a write, so a thread whose solve was interrupted can still save what it has.
 */
public final class FileReplacement {
    /** Writes the bytes. It may close the stream or leave it open. */
    @FunctionalInterface
    public interface Content {
        /** What it throws leaves an earlier file as it was. */
        void writeTo(OutputStream out) throws IOException;
    }

    private static final int BUFFER = 1 << 16;

    private final Path target;
    private final Path temporary;
    private final Thread onExit = new Thread(this::abandon);

    private FileReplacement(Path file) throws IOException {
        target = behindLinks(file.toAbsolutePath());
        // Not made from the target's name, which may be as long as a name can be.
        temporary = target.resolveSibling(".jceed-" + UUID.randomUUID() + ".tmp");
        try {
            Runtime.getRuntime().addShutdownHook(onExit);
        } catch (IllegalStateException _) {
            // A shutdown hook is writing, and the JVM waits for it.
        }
    }

    /** Writes the file. A failure's message names it and the cause. */
    public static void write(Path file, Content content) throws IOException {
        try {
            if (isStream(file)) {
                fill(Files.newOutputStream(file, WRITE), content);
                return;
            }
            FileReplacement replacement = new FileReplacement(file);
            try {
                replacement.commit(content);
            } finally {
                replacement.end();
            }
        } catch (IOException failure) {
            throw explained(file, failure);
        }
    }

    /** Fails now where {@link #write} would fail to start, as a check before long work. It changes nothing. */
    public static void check(Path file) throws IOException {
        try {
            if (!isStream(file)) {
                FileReplacement trial = new FileReplacement(file);
                try {
                    trial.create().close();
                } finally {
                    trial.end();
                }
            }
        } catch (IOException failure) {
            throw explained(file, failure);
        }
    }

    /** Also refuses what cannot be written at all, and a loop of links. */
    private static boolean isStream(Path file) throws IOException {
        BasicFileAttributes found;
        try {
            found = Files.readAttributes(file, BasicFileAttributes.class);
        } catch (NoSuchFileException _) {
            return false;
        }
        if (found.isDirectory()) {
            throw new IOException("it is a folder");
        }
        if (!Files.isWritable(file)) {
            throw new IOException("it is read-only");
        }
        return found.isOther();
    }

    /** Unlike a real path, this exists for a link to a file that is yet to be made. */
    private static Path behindLinks(Path file) throws IOException {
        Path target = file;
        while (Files.isSymbolicLink(target)) {
            target = target.resolveSibling(Files.readSymbolicLink(target));
        }
        return target;
    }

    /** A stream and not a channel, which an interrupt would close. */
    private FileOutputStream create() throws IOException {
        return new FileOutputStream(Files.createFile(temporary).toFile());
    }

    private void commit(Content content) throws IOException {
        try (FileOutputStream file = create()) {
            inheritAccess();
            OutputStream durable = new BufferedOutputStream(file, BUFFER) {
                @Override
                public void close() throws IOException {
                    flush();
                }
            };
            fill(durable, content);
            file.getFD().sync();
        }
        Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
    }

    private static void fill(OutputStream out, Content content) throws IOException {
        try (out) {
            content.writeTo(out);
        }
    }

    /** Before the first byte, so that a private file's content does not lie readable meanwhile. */
    private void inheritAccess() throws IOException {
        PosixFileAttributeView view = Files.getFileAttributeView(temporary, PosixFileAttributeView.class);
        if (view == null || !Files.exists(target)) {
            return;
        }
        PosixFileAttributes old = Files.readAttributes(target, PosixFileAttributes.class);
        try {
            view.setPermissions(old.permissions());
            view.setGroup(old.group());
            view.setOwner(old.owner());
        } catch (FileSystemException _) {
            // Only root may give a file away, and some file systems have no permissions.
        }
    }

    private void abandon() {
        try {
            Files.deleteIfExists(temporary);
        } catch (IOException _) {
            // Either it was never made, which has been reported, or nothing more can be done.
        }
    }

    private void end() {
        abandon();
        try {
            Runtime.getRuntime().removeShutdownHook(onExit);
        } catch (IllegalStateException _) {
            // The JVM is ending.
        }
    }

    /** The JDK's messages would name the temporary file, and often no cause. */
    private static IOException explained(Path file, IOException failure) {
        String cause =
                switch (failure) {
                    case NoSuchFileException _ -> "its folder does not exist";
                    case AccessDeniedException _ -> "there is no permission to write in its folder";
                    case FileSystemException system when system.getReason() != null -> system.getReason();
                    default -> failure.getMessage() == null ? failure.toString() : failure.getMessage();
                };
        return new IOException("cannot write " + file + ": " + cause, failure);
    }
}
