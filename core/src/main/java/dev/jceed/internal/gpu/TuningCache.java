package dev.jceed.internal.gpu;

import dev.jceed.internal.cache.KernelCache;
import dev.jceed.internal.driver.DeviceProperties;
import dev.jceed.internal.gpu.source.Variant;
import java.util.List;
import java.util.Optional;

/**
 * The fastest variant of each kernel that was timed with one compiler on one model of device, kept in the kernel cache.
 * The key is the source of the default variant, which depends on an operator's structure and none of its sizes.
 */
public record TuningCache(KernelCache cache, String compiler, DeviceProperties device) {
    /** Empty also if the entry is damaged, or names no variant of this release. */
    public Optional<Variant> find(String source) {
        return cache.recall(subject(source))
                .flatMap(note -> Variant.all().stream()
                        .filter(variant -> name(variant).equals(note))
                        .findFirst());
    }

    public void keep(String source, Variant winner) {
        cache.remember(subject(source), name(winner));
    }

    /** A partition of a card has the card's name and fewer multiprocessors. */
    private List<String> subject(String source) {
        return List.of(
                "tune",
                compiler,
                device.name(),
                device.architecture(),
                String.valueOf(device.multiprocessors()),
                source);
    }

    private static String name(Variant variant) {
        return "doublings " + variant.doublings() + ", bounds " + variant.bounds();
    }
}
