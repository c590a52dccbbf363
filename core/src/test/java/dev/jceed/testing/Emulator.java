package dev.jceed.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** Installs the real hipRTC beside a simulated HIP runtime that executes gfx942 machine code. */
final class Emulator {
    static final String TINYGRAD = "jceed.test.tinygrad";
    static final String CLANG = "jceed.test.clang";

    private Emulator() {}

    /** Returns the runtime's library. Its folder serves as {@code jceed.hip.path}. */
    static Path install(Card card) {
        Path tinygrad = Path.of(System.getProperty(TINYGRAD, "")).toAbsolutePath();
        if (!Files.exists(tinygrad.resolve("test/mockgpu/amd/emu.py"))) {
            throw Prerequisites.missingTool("the emulator needs -D" + TINYGRAD + "=FOLDER, a checkout of tinygrad");
        }
        Path hiprtc = hiprtc();
        String runtime = hiprtc.getFileName().toString().replace("hiprtc", "amdhip64");
        try {
            // In a child JVM, the search has found a link in the parent's installation.
            Path rocm = hiprtc.toRealPath().getParent();
            Map<String, String> settings = Map.of(
                    "card", card.name(),
                    "rocm", rocm.toString(),
                    "tinygrad", tinygrad.toString(),
                    "clang", System.getProperty(CLANG, "clang"),
                    "instructions", Folders.lasting().resolve("instructions").toString());
            Path folder = new NativeBuild()
                    .install("emulated-" + card, Map.of(runtime, NativeBuild.Library.EMULATOR), settings);
            linkLibraries(rocm, folder);
            return folder.resolve(runtime);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path hiprtc() {
        return Installations.libraryFolders(
                        System.getProperty("jceed.hip.path"),
                        System.getenv("JCEED_HIP_PATH"),
                        System.getenv("ROCM_PATH"),
                        "/opt/rocm")
                .flatMap(folder -> Stream.of("libhiprtc.so.7", "libhiprtc.so.6").map(folder::resolve))
                .filter(Files::exists)
                .findFirst()
                .orElseThrow(() -> Prerequisites.missingTool("the emulator needs hipRTC; set JCEED_HIP_PATH"));
    }

    /** The backend takes hipRTC from the runtime's folder, and hipRTC seeks its own dependencies beside itself. */
    private static void linkLibraries(Path rocm, Path folder) throws IOException {
        try (var libraries = Files.newDirectoryStream(rocm, "lib*.so.*")) {
            for (Path library : libraries) {
                if (!library.getFileName().toString().startsWith("libamdhip64")) {
                    link(folder.resolve(library.getFileName()), library);
                }
            }
        }
    }

    private static void link(Path link, Path target) throws IOException {
        try {
            Files.createSymbolicLink(link, target);
        } catch (FileAlreadyExistsException _) {
            // Another JVM has made it.
        }
    }
}
