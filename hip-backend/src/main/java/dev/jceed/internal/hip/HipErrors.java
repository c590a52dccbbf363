package dev.jceed.internal.hip;

import dev.jceed.internal.bindings.hip.hip_h;
import dev.jceed.internal.bindings.loader.Pointers;
import dev.jceed.internal.vendor.Checker;

/** The checker through which every status of the HIP runtime goes. */
final class HipErrors {
    static final Checker HIP = new Checker(HipErrors::runtimeError);

    private HipErrors() {}

    private static String runtimeError(int status) {
        // The runtime keeps a thread's last error, and another library would take ours for its own kernel's.
        hip_h.hipGetLastError();
        String name = Pointers.string(hip_h.hipGetErrorName(status).address());
        String meaning = Pointers.string(hip_h.hipGetErrorString(status).address());
        return name + " (" + meaning + ")";
    }
}
