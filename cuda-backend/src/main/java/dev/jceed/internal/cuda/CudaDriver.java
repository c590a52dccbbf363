package dev.jceed.internal.cuda;

import static dev.jceed.internal.bindings.cuda.cuda_h.CU_EVENT_DISABLE_TIMING;
import static dev.jceed.internal.bindings.cuda.cuda_h.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
import static dev.jceed.internal.bindings.cuda.cuda_h.CU_MEMHOSTALLOC_DEVICEMAP;
import static dev.jceed.internal.bindings.cuda.cuda_h.CU_MEMHOSTALLOC_PORTABLE;
import static dev.jceed.internal.bindings.cuda.cuda_h.CU_STREAM_CAPTURE_MODE_RELAXED;
import static dev.jceed.internal.bindings.cuda.cuda_h.CU_STREAM_NON_BLOCKING;
import static dev.jceed.internal.bindings.cuda.cuda_h.cuEventCreate;
import static dev.jceed.internal.bindings.cuda.cuda_h.cuEventDestroy_v2;
import static dev.jceed.internal.bindings.cuda.cuda_h.cuEventRecord;
import static dev.jceed.internal.bindings.cuda.cuda_h.cuEventSynchronize;
import static dev.jceed.internal.bindings.cuda.cuda_h.cuFuncSetAttribute;
import static dev.jceed.internal.bindings.cuda.cuda_h.cuGraphDestroy;
import static dev.jceed.internal.bindings.cuda.cuda_h.cuGraphExecDestroy;
import static dev.jceed.internal.bindings.cuda.cuda_h.cuGraphInstantiateWithFlags;
import static dev.jceed.internal.bindings.cuda.cuda_h.cuGraphLaunch;
import static dev.jceed.internal.bindings.cuda.cuda_h.cuLaunchKernel;
import static dev.jceed.internal.bindings.cuda.cuda_h.cuMemAlloc_v2;
import static dev.jceed.internal.bindings.cuda.cuda_h.cuMemFreeHost;
import static dev.jceed.internal.bindings.cuda.cuda_h.cuMemFree_v2;
import static dev.jceed.internal.bindings.cuda.cuda_h.cuMemGetInfo_v2;
import static dev.jceed.internal.bindings.cuda.cuda_h.cuMemHostAlloc;
import static dev.jceed.internal.bindings.cuda.cuda_h.cuMemcpyDtoHAsync_v2;
import static dev.jceed.internal.bindings.cuda.cuda_h.cuMemcpyHtoDAsync_v2;
import static dev.jceed.internal.bindings.cuda.cuda_h.cuModuleGetFunction;
import static dev.jceed.internal.bindings.cuda.cuda_h.cuModuleLoad;
import static dev.jceed.internal.bindings.cuda.cuda_h.cuModuleUnload;
import static dev.jceed.internal.bindings.cuda.cuda_h.cuStreamBeginCapture_v2;
import static dev.jceed.internal.bindings.cuda.cuda_h.cuStreamCreate;
import static dev.jceed.internal.bindings.cuda.cuda_h.cuStreamDestroy_v2;
import static dev.jceed.internal.bindings.cuda.cuda_h.cuStreamEndCapture;
import static dev.jceed.internal.bindings.cuda.cuda_h.cuStreamSynchronize;
import static dev.jceed.internal.bindings.cuda.cuda_h.cuStreamWaitEvent;
import static dev.jceed.internal.cuda.CudaErrors.CUDA;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jceed.internal.bindings.loader.Pointers;
import dev.jceed.internal.driver.DeviceProperties;
import dev.jceed.internal.driver.Driver;
import dev.jceed.internal.driver.LaunchShape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;

/** The CUDA calls behind a driver. They assume that the device's primary context is current. */
record CudaDriver(@Override DeviceProperties properties, PrimaryContext context) implements Driver {

    @Override
    public long freeMemory() {
        try (Arena arena = Arena.ofConfined()) {
            return CUDA.longFrom("cuMemGetInfo_v2", free -> cuMemGetInfo_v2(free, arena.allocate(JAVA_LONG)));
        }
    }

    @Override
    public long allocate(long bytes) {
        return CUDA.longFrom("cuMemAlloc_v2", address -> cuMemAlloc_v2(address, bytes));
    }

    @Override
    public void free(long address) {
        CUDA.check("cuMemFree_v2", cuMemFree_v2(address));
    }

    @Override
    public MemorySegment allocatePinned(long bytes) {
        int flags = CU_MEMHOSTALLOC_PORTABLE() | CU_MEMHOSTALLOC_DEVICEMAP();
        return Pointers.segment(
                CUDA.longFrom("cuMemHostAlloc", address -> cuMemHostAlloc(address, bytes, flags)), bytes);
    }

    @Override
    public void freePinned(MemorySegment memory) {
        CUDA.check("cuMemFreeHost", cuMemFreeHost(memory));
    }

    @Override
    public void upload(long target, MemorySegment source, MemorySegment stream) {
        CUDA.check("cuMemcpyHtoDAsync_v2", cuMemcpyHtoDAsync_v2(target, source, source.byteSize(), stream));
    }

    @Override
    public void download(MemorySegment target, long source, MemorySegment stream) {
        CUDA.check("cuMemcpyDtoHAsync_v2", cuMemcpyDtoHAsync_v2(target, source, target.byteSize(), stream));
    }

    @Override
    public MemorySegment createStream() {
        return CUDA.handleFrom("cuStreamCreate", stream -> cuStreamCreate(stream, CU_STREAM_NON_BLOCKING()));
    }

    @Override
    public void destroyStream(MemorySegment stream) {
        CUDA.check("cuStreamDestroy_v2", cuStreamDestroy_v2(stream));
    }

    @Override
    public void awaitStream(MemorySegment stream) {
        CUDA.check("cuStreamSynchronize", cuStreamSynchronize(stream));
    }

    @Override
    public MemorySegment createEvent() {
        return CUDA.handleFrom("cuEventCreate", event -> cuEventCreate(event, CU_EVENT_DISABLE_TIMING()));
    }

    @Override
    public void destroyEvent(MemorySegment event) {
        CUDA.check("cuEventDestroy_v2", cuEventDestroy_v2(event));
    }

    @Override
    public void recordEvent(MemorySegment event, MemorySegment stream) {
        CUDA.check("cuEventRecord", cuEventRecord(event, stream));
    }

    @Override
    public void awaitEvent(MemorySegment event) {
        CUDA.check("cuEventSynchronize", cuEventSynchronize(event));
    }

    @Override
    public void orderAfter(MemorySegment stream, MemorySegment event) {
        CUDA.check("cuStreamWaitEvent", cuStreamWaitEvent(stream, event, 0));
    }

    @Override
    public MemorySegment loadModule(Path file) {
        return CUDA.handleFrom("cuModuleLoad", file.toString(), (module, name) -> cuModuleLoad(module, name));
    }

    @Override
    public void unloadModule(MemorySegment module) {
        CUDA.check("cuModuleUnload", cuModuleUnload(module));
    }

    @Override
    public MemorySegment function(MemorySegment module, String name) {
        return CUDA.handleFrom(
                "cuModuleGetFunction", name, (function, text) -> cuModuleGetFunction(function, module, text));
    }

    @Override
    public void allowSharedMemory(MemorySegment function, int bytes) {
        CUDA.check(
                "cuFuncSetAttribute",
                cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES(), bytes));
    }

    @Override
    public void launch(MemorySegment function, LaunchShape shape, MemorySegment stream, MemorySegment arguments) {
        int status = cuLaunchKernel(
                function,
                shape.gridX(),
                shape.gridY(),
                shape.gridZ(),
                shape.blockX(),
                shape.blockY(),
                shape.blockZ(),
                shape.sharedBytes(),
                stream,
                arguments,
                MemorySegment.NULL);
        CUDA.check("cuLaunchKernel", status);
    }

    @Override
    public void beginCapture(MemorySegment stream) {
        CUDA.check("cuStreamBeginCapture_v2", cuStreamBeginCapture_v2(stream, CU_STREAM_CAPTURE_MODE_RELAXED()));
    }

    @Override
    public MemorySegment endCapture(MemorySegment stream) {
        return CUDA.handleFrom("cuStreamEndCapture", graph -> cuStreamEndCapture(stream, graph));
    }

    @Override
    public void destroyGraph(MemorySegment graph) {
        CUDA.check("cuGraphDestroy", cuGraphDestroy(graph));
    }

    @Override
    public MemorySegment instantiate(MemorySegment graph) {
        return CUDA.handleFrom(
                "cuGraphInstantiateWithFlags", executable -> cuGraphInstantiateWithFlags(executable, graph, 0));
    }

    @Override
    public void destroyExecutable(MemorySegment executable) {
        CUDA.check("cuGraphExecDestroy", cuGraphExecDestroy(executable));
    }

    @Override
    public void launchGraph(MemorySegment executable, MemorySegment stream) {
        CUDA.check("cuGraphLaunch", cuGraphLaunch(executable, stream));
    }

    @Override
    public void close() {
        context.release();
    }
}
