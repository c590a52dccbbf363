package dev.jceed.internal.cache;

import dev.jceed.device.DeviceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A code object in a temporary file of mode 0600, for the length of one load. */
record PrivateCopy(Path file) implements AutoCloseable {
    /** Writes the code into the first of the folders that takes it. */
    static PrivateCopy of(byte[] code, List<Path> folders) {
        StringBuilder failures = new StringBuilder();
        for (Path folder : folders) {
            try {
                return write(code, folder);
            } catch (IOException e) {
                failures.append("\n  ").append(folder).append(": ").append(e);
            }
        }
        throw new DeviceException("The driver loads kernels from a file, and none can be written. Set the system"
                + " property java.io.tmpdir to a folder with room. Tried:" + failures);
    }

    private static PrivateCopy write(byte[] code, Path folder) throws IOException {
        PrivateCopy copy = new PrivateCopy(Files.createTempFile(folder, "jceed-", ".bin"));
        try {
            Files.write(copy.file, code);
            return copy;
        } catch (IOException e) {
            copy.close();
            throw e;
        }
    }

    @Override
    public void close() {
        DiskStore.discard(file);
    }
}
