package dev.jceed.internal.bindings.hip;

import dev.jceed.internal.bindings.loader.Binding;
import dev.jceed.internal.bindings.loader.LibraryException;
import dev.jceed.internal.bindings.loader.LibrarySearch;
import dev.jceed.internal.bindings.loader.Release;
import dev.jceed.internal.bindings.loader.SharedLibrary;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the HIP runtime. */
public final class HipLibrary {
    static final Binding BINDING = new Binding(hip_h.class);

    private static final String ROCM_5 = "libamdhip64.so.5";
    private static final List<String> NAMES = List.of("libamdhip64.so.7", "libamdhip64.so.6", ROCM_5);

    private static @Nullable Path loaded;

    private HipLibrary() {}

    /** Loads the runtime once and returns its file, or throws {@link LibraryException} with the paths tried. */
    public static synchronized Path load() {
        if (loaded == null) {
            loaded = LibrarySearch.hip().find("HIP runtime (ROCm)", NAMES, HipLibrary::accept);
        }
        return loaded;
    }

    private static Path accept(String name) {
        // Loading ROCm 5 would bring its HSA runtime, which a later ROCm further down the list would then get.
        if (name.endsWith("/" + ROCM_5)) {
            throw tooOld("5");
        }
        if (name.equals(ROCM_5)) {
            throw new LibraryException("not tried, since jceed needs ROCm 6 or 7");
        }
        SharedLibrary library = SharedLibrary.open(name);
        int version = library.query("hipRuntimeGetVersion", 1)[0];
        Release release = release(library.fileOf("hipRuntimeGetVersion"), version);
        if (release.major() < 6) {
            throw tooOld(release.version());
        }
        BINDING.bind(library);
        return release.file();
    }

    /** Decodes the number that hipRuntimeGetVersion gives. */
    public static Release release(Path file, int version) {
        return new Release(file, version / 10_000_000, version / 100_000 % 100);
    }

    private static LibraryException tooOld(String version) {
        return new LibraryException(
                "this is HIP " + version + ", whose device properties have another layout; jceed needs ROCm 6 or 7");
    }
}
