package dev.jceed.internal.bindings.hip;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jceed.internal.bindings.loader.LibraryException;
import dev.jceed.internal.bindings.loader.SharedLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/**
 * ROCm's LLVM, with which the HIP runtime compiles its own copy kernels in this process, when it makes its first stream.
 *
 * <p>LLVM takes SIGSEGV from HotSpot until the end of its first job, and never again. A thread that meets a safepoint
 * meanwhile can end the process. So the first job is one of ours, the shortest there is: to preprocess an empty line.
 */
public final class Comgr {
    /** The library's names in ROCm 6 and 7. */
    public static final List<String> NAMES = List.of("libamd_comgr.so.2", "libamd_comgr.so.3");

    private static final int KIND_SOURCE = 1;
    private static final int LANGUAGE_OPENCL = 1;
    private static final int ACTION_PREPROCESS = 0;

    private static boolean rehearsed;

    private final SharedLibrary library;
    private final Arena arena;
    private final Deque<Runnable> releases = new ArrayDeque<>();

    private Comgr(SharedLibrary library, Arena arena) {
        this.library = library;
        this.arena = arena;
    }

    /** Gives the library that the runtime has loaded, if any, its first job. Later calls do nothing. */
    public static synchronized void rehearse(String architecture) {
        if (rehearsed) {
            return;
        }
        rehearsed = true;
        for (String name : NAMES) {
            if (SharedLibrary.isLoaded(name)) {
                try (Arena arena = Arena.ofConfined()) {
                    new Comgr(SharedLibrary.open(name), arena).preprocessNothing(architecture);
                } catch (LibraryException e) {
                    // The runtime works without this, and reports for itself a library that does not.
                    System.getLogger(Comgr.class.getName())
                            .log(System.Logger.Level.DEBUG, name + " was not rehearsed", e);
                }
            }
        }
    }

    private void preprocessNothing(String architecture) {
        try {
            long source = create("create_data", "release_data", KIND_SOURCE);
            call("set_data", source, 1L, arena.allocateFrom("\n"));
            call("set_data_name", source, arena.allocateFrom("empty.cl"));
            long inputs = create("create_data_set", "destroy_data_set");
            call("data_set_add", inputs, source);
            long outputs = create("create_data_set", "destroy_data_set");
            long job = create("create_action_info", "destroy_action_info");
            call("action_info_set_language", job, LANGUAGE_OPENCL);
            call("action_info_set_isa_name", job, arena.allocateFrom("amdgcn-amd-amdhsa--" + architecture));
            call("do_action", ACTION_PREPROCESS, job, inputs, outputs);
        } finally {
            releases.forEach(Runnable::run);
        }
    }

    /** A handle is a struct of one 64-bit number, which is passed as that number is. */
    private long create(String function, String release, Object... arguments) {
        MemorySegment result = arena.allocate(JAVA_LONG);
        call(
                function,
                Stream.concat(Arrays.stream(arguments), Stream.of(result)).toArray());
        long handle = result.get(JAVA_LONG, 0);
        releases.push(() -> call(release, handle));
        return handle;
    }

    private void call(String function, Object... arguments) {
        MemoryLayout[] layouts = Arrays.stream(arguments).map(Comgr::layoutOf).toArray(MemoryLayout[]::new);
        String name = "amd_comgr_" + function;
        int status = (int)
                library.function(name, FunctionDescriptor.of(JAVA_INT, layouts)).call(arguments);
        if (status != 0) {
            throw new LibraryException(name + " failed with status " + status);
        }
    }

    private static MemoryLayout layoutOf(Object argument) {
        return switch (argument) {
            case Integer _ -> JAVA_INT;
            case Long _ -> JAVA_LONG;
            default -> ADDRESS;
        };
    }
}
