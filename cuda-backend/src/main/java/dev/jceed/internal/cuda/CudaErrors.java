package dev.jceed.internal.cuda;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jceed.internal.bindings.cuda.cuda_h;
import dev.jceed.internal.bindings.loader.Pointers;
import dev.jceed.internal.bindings.nvrtc.nvrtc_h;
import dev.jceed.internal.vendor.Checker;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The checkers through which every status of the driver and of NVRTC goes. */
final class CudaErrors {
    static final Checker CUDA = new Checker(CudaErrors::driverError);
    static final Checker NVRTC = new Checker(
            status -> Pointers.string(nvrtc_h.nvrtcGetErrorString(status).address()));

    private CudaErrors() {}

    private static String driverError(int status) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocate(JAVA_LONG);
            MemorySegment meaning = arena.allocate(JAVA_LONG);
            if (cuda_h.cuGetErrorName(status, name) != 0 || cuda_h.cuGetErrorString(status, meaning) != 0) {
                return "error " + status + ", which the driver cannot name";
            }
            return Pointers.string(name.get(JAVA_LONG, 0)) + " (" + Pointers.string(meaning.get(JAVA_LONG, 0)) + ")";
        }
    }
}
