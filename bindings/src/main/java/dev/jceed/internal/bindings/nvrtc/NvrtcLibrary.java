package dev.jceed.internal.bindings.nvrtc;

import dev.jceed.internal.bindings.loader.Binding;
import dev.jceed.internal.bindings.loader.LibraryException;
import dev.jceed.internal.bindings.loader.LibrarySearch;
import dev.jceed.internal.bindings.loader.Release;
import dev.jceed.internal.bindings.loader.SharedLibrary;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds NVRTC. */
public final class NvrtcLibrary {
    static final Binding BINDING = new Binding(nvrtc_h.class);

    private static final List<String> NAMES = List.of("libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so");

    private static @Nullable Release loaded;

    private NvrtcLibrary() {}

    /**
     * Loads NVRTC once, or throws {@link LibraryException} with the paths tried.
     *
     * @param newestMajor the driver's major version, since a driver loads no code from a later one
     */
    public static synchronized Release load(int newestMajor) {
        if (loaded == null) {
            loaded = LibrarySearch.cuda().find("NVRTC (CUDA's compiler)", NAMES, name -> accept(name, newestMajor));
        }
        return loaded;
    }

    private static Release accept(String name, int newestMajor) {
        SharedLibrary library = SharedLibrary.open(name);
        int[] version = library.query("nvrtcVersion", 2);
        Release release = new Release(library.fileOf("nvrtcVersion"), version[0], version[1]);
        if (release.major() < 12) {
            throw new LibraryException("this is NVRTC " + release.version() + ", and jceed needs CUDA 12 or 13");
        }
        if (release.major() > newestMajor) {
            throw new LibraryException("a CUDA " + newestMajor + " driver cannot load the code of NVRTC "
                    + release.version() + "; update the driver or install NVRTC " + newestMajor);
        }
        // NVRTC asks the loader for this by its bare name, which works from any folder once it is loaded.
        Path builtins = release.file().resolveSibling("libnvrtc-builtins.so." + release.version());
        if (Files.exists(builtins)) {
            SharedLibrary.open(builtins.toString());
        }
        BINDING.bind(library);
        return release;
    }
}
