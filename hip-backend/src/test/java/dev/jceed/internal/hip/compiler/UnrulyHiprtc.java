package dev.jceed.internal.hip.compiler;

import dev.jceed.internal.vendor.ChildJvm;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Builds unruly_hiprtc.cpp. */
final class UnrulyHiprtc {
    private UnrulyHiprtc() {}

    static Path buildIn(Path folder) throws IOException, InterruptedException {
        Path source = folder.resolve("unruly_hiprtc.cpp");
        try (InputStream resource = UnrulyHiprtc.class.getResourceAsStream("unruly_hiprtc.cpp")) {
            Files.copy(resource, source);
        }
        Path library = folder.resolve("libhiprtc.so.6");
        ChildJvm.run("g++", "-std=c++17", "-shared", "-fPIC", "-o", library.toString(), source.toString());
        return library;
    }
}
