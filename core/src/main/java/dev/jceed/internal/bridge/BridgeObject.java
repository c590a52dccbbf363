package dev.jceed.internal.bridge;

import dev.jceed.internal.gpu.GpuBackend;
import dev.jceed.internal.lifetime.Lifetime;

/** A buffer, a stream or a module of the bridge. Its lifetime names it and releases it. */
abstract class BridgeObject {
    final GpuBackend backend;
    final Lifetime life;

    BridgeObject(GpuBackend backend, Lifetime life) {
        this.backend = backend;
        this.life = life;
    }

    public void close() {
        life.close();
    }

    @Override
    public String toString() {
        return life.toString();
    }
}
