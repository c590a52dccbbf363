package dev.jceed.internal.gpu;

import dev.jceed.device.DeviceException;
import dev.jceed.internal.backend.Backend.Holdings;
import dev.jceed.internal.cache.KernelCache;
import dev.jceed.internal.driver.DeviceProperties;
import dev.jceed.internal.driver.Driver;
import dev.jceed.internal.driver.KernelCompiler;
import dev.jceed.internal.driver.Vendor;
import dev.jceed.internal.lifetime.Scope;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;

/** An open device. Whatever is created through it is counted, and released by a scope. */
public final class Gpu {
    /** A loaded module, and whether loading it ran the compiler. */
    public record LoadedModule(MemorySegment module, boolean compiled) {}

    private final Driver driver;
    private final KernelCompiler compiler;
    private final KernelCache cache = KernelCache.standard();
    private final String dialect;
    private final ReferenceCounted<String, LoadedModule> programs = new ReferenceCounted<>();
    private long bytes;
    private int modules;
    private int streams;
    private boolean lost;

    /** The context and each allocation keep the driver open, since a view of a vector can outlive its context. */
    private int references = 1;

    Gpu(Vendor vendor, int ordinal, Scope scope) {
        driver = vendor.open(ordinal);
        scope.onClose(this::dropReference);
        compiler = vendor.openCompiler();
        scope.onClose(compiler::close);
        dialect = "#define JCEED_WAVE " + driver.properties().waveSize() + "\n" + vendor.dialect() + "\n";
    }

    public Driver driver() {
        return driver;
    }

    public DeviceProperties properties() {
        return driver.properties();
    }

    Holdings holdings() {
        return new Holdings(bytes, modules, streams);
    }

    TuningCache tuningCache() {
        return new TuningCache(cache, compiler.identity(), properties());
    }

    /** Puts the vendor's definitions before generated code, as the compiler needs it. */
    String inDialect(String code) {
        return dialect + code;
    }

    /** Returns 0 for no bytes. */
    public long allocate(long size, Scope scope) {
        if (size == 0) {
            return 0;
        }
        long address = driver.allocate(size);
        bytes += size;
        references++;
        scope.onClose(this::dropReference);
        releaseWith(scope, () -> {
            bytes -= size;
            driver.free(address);
        });
        return address;
    }

    MemorySegment allocatePinned(long size, Scope scope) {
        MemorySegment memory = driver.allocatePinned(size);
        releaseWith(scope, () -> driver.freePinned(memory));
        return memory;
    }

    public MemorySegment createStream(Scope scope) {
        MemorySegment stream = driver.createStream();
        streams++;
        releaseWith(scope, () -> {
            streams--;
            driver.destroyStream(stream);
        });
        return stream;
    }

    MemorySegment createEvent(Scope scope) {
        MemorySegment event = driver.createEvent();
        releaseWith(scope, () -> driver.destroyEvent(event));
        return event;
    }

    /** As {@link #compile}, with one module for all who have the same source. */
    LoadedModule compileShared(String source, Scope scope) {
        boolean loaded = programs.contains(source);
        LoadedModule program = programs.acquire(source, scope, own -> compile(source, own));
        return loaded ? new LoadedModule(program.module, false) : program;
    }

    public LoadedModule compile(String source, Scope scope) {
        KernelCache.Loaded<MemorySegment> loaded =
                cache.load(compiler, source, properties().architecture(), file -> load(file, scope));
        return new LoadedModule(loaded.value(), loaded.compiled());
    }

    public MemorySegment load(Path file, Scope scope) {
        MemorySegment module = driver.loadModule(file);
        modules++;
        releaseWith(scope, () -> {
            modules--;
            driver.unloadModule(module);
        });
        return module;
    }

    /** After a fatal error every call fails, releases too. Only the first error is reported. */
    void markLost() {
        lost = true;
    }

    private void releaseWith(Scope scope, Runnable release) {
        scope.onClose(() -> release(release));
    }

    private void release(Runnable release) {
        try {
            release.run();
        } catch (DeviceException e) {
            if (!lost) {
                throw e;
            }
        }
    }

    private void dropReference() {
        if (--references == 0) {
            release(driver::close);
        }
    }
}
