package dev.jceed.internal.bindings.loader;

import java.nio.file.Path;

/** A library's file and the version that it reports. */
public record Release(Path file, int major, int minor) {
    public boolean isAtLeast(int otherMajor, int otherMinor) {
        return major > otherMajor || (major == otherMajor && minor >= otherMinor);
    }

    public String version() {
        return major + "." + minor;
    }

    @Override
    public String toString() {
        return version() + " at " + file;
    }
}
