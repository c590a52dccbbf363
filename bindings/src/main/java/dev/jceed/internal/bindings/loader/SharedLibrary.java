package dev.jceed.internal.bindings.loader;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** A loaded library. It is never unloaded, since vendors' libraries start threads and register exit handlers. */
public final class SharedLibrary {
    private static final int RTLD_LAZY = 1;
    private static final int RTLD_NOLOAD = 4;
    private static final int RTLD_GLOBAL = 0x100;

    private final SymbolLookup symbols;

    private SharedLibrary(SymbolLookup symbols) {
        this.symbols = symbols;
    }

    /** Loads a file, or asks the system's loader for a name that has no slash. */
    @SuppressWarnings("restricted")
    public static SharedLibrary open(String name) {
        try {
            return new SharedLibrary(SymbolLookup.libraryLookup(name, Arena.global()));
        } catch (IllegalCallerException e) {
            throw new LibraryException("native access is denied; add dev.jceed.bindings to --enable-native-access", e);
        } catch (IllegalArgumentException e) {
            throw new LibraryException(loaderError(name), e);
        }
    }

    /** The JDK drops the loader's reason, such as a missing dependency, so the load is repeated to hear it. */
    private static String loaderError(String name) {
        CFunction dlopen = dlopen();
        CFunction dlerror = CFunction.standard("dlerror", FunctionDescriptor.of(JAVA_LONG));
        try (Arena arena = Arena.ofConfined()) {
            // A handle's first call makes the JVM look up symbols, which would clear the error that is wanted.
            dlerror.call();
            dlopen.call(arena.allocateFrom(name), RTLD_LAZY);
            String error = Pointers.string((long) dlerror.call());
            return error.isEmpty() ? "cannot be loaded" : withCure(error.replace(name + ": ", ""));
        }
    }

    /** Adds the cure to a message of the loader, if one is known. ROCm 6.0's libraries ask for an executable stack. */
    static String withCure(String error) {
        return error.contains("cannot enable executable stack")
                ? error + ". From glibc 2.41 on, a running program cannot load a library that needs one. Install a"
                        + " later release of the library, or start Java with GLIBC_TUNABLES=glibc.rtld.execstack=2"
                : error;
    }

    /** Shows a loaded library's symbols to those loaded later, which the JDK does not. */
    public static void makeGlobal(String name) {
        try (Arena arena = Arena.ofConfined()) {
            if ((long) dlopen().call(arena.allocateFrom(name), RTLD_LAZY | RTLD_GLOBAL) == 0) {
                throw new LibraryException(loaderError(name));
            }
        }
    }

    /** Whether the process has a library of this name already, from whichever folder. */
    public static boolean isLoaded(String name) {
        try (Arena arena = Arena.ofConfined()) {
            return (long) dlopen().call(arena.allocateFrom(name), RTLD_LAZY | RTLD_NOLOAD) != 0;
        }
    }

    private static CFunction dlopen() {
        return CFunction.standard("dlopen", FunctionDescriptor.of(JAVA_LONG, ADDRESS, JAVA_INT));
    }

    public boolean defines(String name) {
        return symbols.find(name).isPresent();
    }

    MemorySegment symbol(String name) {
        return symbols.find(name).orElseThrow(() -> new LibraryException("lacks the function " + name));
    }

    public CFunction function(String name, FunctionDescriptor descriptor) {
        return new CFunction(symbol(name), descriptor);
    }

    void require(List<String> names) {
        List<String> missing =
                names.stream().filter(name -> symbols.find(name).isEmpty()).toList();
        if (!missing.isEmpty()) {
            throw new LibraryException("lacks the functions " + String.join(", ", missing));
        }
    }

    /** The file that defines a symbol, by the path under which it was loaded. */
    public Path fileOf(String symbol) {
        CFunction dladdr = CFunction.standard("dladdr", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS));
        try (Arena arena = Arena.ofConfined()) {
            // Dl_info is four pointers, of which the first is the file's name.
            MemorySegment info = arena.allocate(JAVA_LONG, 4);
            if ((int) dladdr.call(symbol(symbol), info) == 0) {
                throw new LibraryException("the loader does not know which file defines " + symbol);
            }
            return Path.of(Pointers.string(info.get(JAVA_LONG, 0))).toAbsolutePath();
        }
    }

    /** Calls a function that fills so many {@code int} pointers and returns 0, as the vendors' version calls do. */
    public int[] query(String function, int count) {
        MemoryLayout[] pointers = Collections.nCopies(count, ADDRESS).toArray(MemoryLayout[]::new);
        CFunction call = function(function, FunctionDescriptor.of(JAVA_INT, pointers));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment[] results =
                    Stream.generate(() -> arena.allocate(JAVA_INT)).limit(count).toArray(MemorySegment[]::new);
            int status = (int) call.call((Object[]) results);
            if (status != 0) {
                throw new LibraryException(function + " failed with status " + status);
            }
            return Arrays.stream(results)
                    .mapToInt(result -> result.get(JAVA_INT, 0))
                    .toArray();
        }
    }

    /** Text that changes when a library's file is replaced. Version calls do not tell patch releases apart. */
    public static String fingerprint(Path file) {
        try {
            Path real = file.toRealPath();
            return real + ", " + Files.size(real) + " bytes, " + Files.getLastModifiedTime(real);
        } catch (IOException e) {
            return file + ", unreadable";
        }
    }
}
