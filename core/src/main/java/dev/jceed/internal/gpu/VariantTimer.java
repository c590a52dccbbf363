package dev.jceed.internal.gpu;

import dev.jceed.device.DeviceException;
import dev.jceed.internal.driver.Driver;
import dev.jceed.internal.gpu.source.KernelSource;
import dev.jceed.internal.gpu.source.Variant;
import dev.jceed.internal.lifetime.Scope;
import java.lang.System.Logger.Level;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Loads variants of a kernel and times them on the vectors of some bindings. */
final class VariantTimer implements VariantSearch.Timing {
    private static final int ROUNDS = 3;
    private static final double BATCH_SECONDS = 0.005;
    private static final int MOST_REPEATS = 256;

    private final GpuBackend backend;
    private final Driver driver;
    private final Bindings bindings;
    private final Function<Variant, KernelSource> sources;
    private final Scope scope;
    private final Set<String> timed = new HashSet<>();

    /** The kernels stay loaded until the scope closes. */
    VariantTimer(GpuBackend backend, Bindings bindings, Function<Variant, KernelSource> sources, Scope scope) {
        this.backend = backend;
        this.bindings = bindings;
        this.sources = sources;
        this.scope = scope;
        driver = backend.gpu.driver();
    }

    /** How many different kernels have been timed. */
    int count() {
        return timed.size();
    }

    @Override
    public Map<Variant, Double> time(List<Variant> variants) {
        Map<Variant, LoadedKernel> kernels = load(variants);
        // Untimed: this waits for earlier work, wakes the device, and lets the driver prepare each kernel.
        kernels.values().forEach(kernel -> seconds(kernel, 1));
        double once = seconds(kernels.values().iterator().next(), 1);
        int repeats = (int) Math.clamp(BATCH_SECONDS / once, 1, MOST_REPEATS);
        Map<Variant, Double> best = new LinkedHashMap<>();
        for (int round = 0; round < ROUNDS; round++) {
            kernels.forEach((variant, kernel) -> best.merge(variant, seconds(kernel, repeats), Math::min));
        }
        return best;
    }

    private Map<Variant, LoadedKernel> load(List<Variant> variants) {
        Map<Variant, LoadedKernel> kernels = new LinkedHashMap<>();
        List<KernelSource> all = variants.stream().map(sources).toList();
        all.forEach(source -> backend.gpu.prefetch(backend.gpu.inDialect(source.text())));
        for (int i = 0; i < all.size(); i++) {
            Variant variant = variants.get(i);
            KernelSource source = all.get(i);
            if (kernels.isEmpty() || !timed.contains(source.text())) {
                try {
                    LoadedKernel kernel = new LoadedKernel(backend, source, bindings.parameters(), scope);
                    kernel.function();
                    kernels.put(variant, kernel);
                    timed.add(source.text());
                } catch (DeviceException e) {
                    if (kernels.isEmpty()) {
                        throw e;
                    }
                    System.getLogger("dev.jceed").log(Level.DEBUG, "tune leaves out " + variant, e);
                }
            }
        }
        return kernels;
    }

    /** The stream is idle when this returns or throws, unless the device is lost. */
    private double seconds(LoadedKernel kernel, int repeats) {
        MemorySegment stream = backend.queue.stream();
        long start = System.nanoTime();
        try {
            for (int i = 0; i < repeats; i++) {
                kernel.launch(stream, bindings, true);
            }
            driver.awaitStream(stream);
        } catch (DeviceException e) {
            backend.queue.recover("tuning", e);
            throw e;
        }
        return 1e-9 * Math.max(1, System.nanoTime() - start) / repeats;
    }
}
