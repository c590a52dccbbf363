package dev.jceed.internal.bindings.loader;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Objects;

/** A function that is called too rarely, or too early, to have a generated binding. It returns a value. */
public final class CFunction {
    private final MethodHandle handle;

    @SuppressWarnings("restricted")
    CFunction(MemorySegment address, FunctionDescriptor descriptor, Linker.Option... options) {
        handle = Linker.nativeLinker().downcallHandle(address, descriptor, options);
    }

    /** A function of the C library. */
    public static CFunction standard(String name, FunctionDescriptor descriptor, Linker.Option... options) {
        MemorySegment address = Linker.nativeLinker()
                .defaultLookup()
                .find(name)
                .orElseThrow(() -> new LibraryException("The C library has no " + name + ". GPUs and MPI need Linux."));
        return new CFunction(address, descriptor, options);
    }

    public Object call(Object... arguments) {
        try {
            return Objects.requireNonNull(handle.invokeWithArguments(arguments));
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException("A downcall threw a checked exception", e);
        }
    }
}
