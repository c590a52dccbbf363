package dev.jceed.internal.cli;

import dev.jceed.Ceed;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that every computing command mixes in. */
public final class BackendOption {
    @Option(
            names = "--backend",
            paramLabel = "RESOURCE",
            description = "Where to run, such as /gpu/hip/gen or /gpu/cuda:device_id=1. Default: the variable"
                    + " JCEED_BACKEND, else a GPU where one works, else the CPU.")
    private @Nullable String resource;

    BackendOption() {}

    public Ceed open() {
        return resource == null ? Ceed.open() : Ceed.open(resource);
    }
}
