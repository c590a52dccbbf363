package dev.jceed.device;

import dev.jceed.internal.bridge.BridgeDevice;
import java.lang.foreign.Arena;
import java.nio.file.Path;

/**
 * The GPU of one {@code Ceed}. Each method that creates something has a form that ties it to an arena, which must not
 * be an automatic one. A failing driver or compiler throws {@link DeviceException}.
 */
public sealed interface Device permits BridgeDevice {
    /** The vendor's name for the card. */
    String name();

    /** The compiler's target, such as {@code sm_90} or {@code gfx942:xnack+}. */
    String architecture();

    /** The bytes of the device's memory. */
    long totalMemory();

    /** The bytes that the driver reports as free now. Other contexts and processes count too. */
    long freeMemory();

    /** Allocates device memory, whose content is undefined. */
    DeviceBuffer allocate(long bytes, Arena arena);

    /** As {@link #allocate(long, Arena)}, until it or its {@code Ceed} closes. */
    default DeviceBuffer allocate(long bytes) {
        return allocate(bytes, Arena.global());
    }

    /** Creates a stream that does not synchronise with the vendor's null stream. */
    DeviceStream createStream(Arena arena);

    /** As {@link #createStream(Arena)}, until it or its {@code Ceed} closes. */
    default DeviceStream createStream() {
        return createStream(Arena.global());
    }

    /**
     * Compiles CUDA or HIP C++17 through the kernel cache, and loads it. Kernels must be {@code extern "C"}.
     *
     * @throws DeviceException with the compiler's log, if the source is wrong
     */
    DeviceModule compile(String source, Arena arena);

    /** As {@link #compile(String, Arena)}, until it or its {@code Ceed} closes. */
    default DeviceModule compile(String source) {
        return compile(source, Arena.global());
    }

    /**
     * Loads a file that the vendor's compiler made for this device.
     *
     * @throws IllegalArgumentException if there is no such file
     */
    DeviceModule load(Path file, Arena arena);

    /** As {@link #load(Path, Arena)}, until it or its {@code Ceed} closes. */
    default DeviceModule load(Path file) {
        return load(file, Arena.global());
    }

    /**
     * Stands for device memory that another library owns. Closing the buffer waits for its work and frees nothing;
     * close it before the owner frees the memory.
     */
    DeviceBuffer wrapBuffer(long address, long bytes, Arena arena);

    /** As {@link #wrapBuffer(long, long, Arena)}, until it or its {@code Ceed} closes. */
    default DeviceBuffer wrapBuffer(long address, long bytes) {
        return wrapBuffer(address, bytes, Arena.global());
    }

    /**
     * Stands for another library's {@code CUstream} or {@code hipStream_t} on this device; 0 is the null stream.
     * Closing it waits for the stream and destroys nothing; close it before the owner destroys the stream.
     */
    DeviceStream wrapStream(long handle, Arena arena);

    /** As {@link #wrapStream(long, Arena)}, until it or its {@code Ceed} closes. */
    default DeviceStream wrapStream(long handle) {
        return wrapStream(handle, Arena.global());
    }
}
