package dev.jceed.internal.bindings.hiprtc;

import dev.jceed.internal.bindings.loader.Binding;
import dev.jceed.internal.bindings.loader.SharedLibrary;

/** Loads hipRTC. There is no search, because it has to be the one beside the runtime. */
public final class HiprtcLibrary {
    static final Binding BINDING = new Binding(hiprtc_h.class);

    private HiprtcLibrary() {}

    /** Loads the file, or throws {@link dev.jceed.internal.bindings.loader.LibraryException}. Loading it again is harmless. */
    public static void load(String file) {
        BINDING.bind(SharedLibrary.open(file));
    }
}
