import org.jspecify.annotations.NullMarked;

/** The {@code /gpu/cuda} backends, for NVIDIA GPUs. It has no API: being on the module path or the class path is enough. */
@NullMarked
module dev.jceed.cuda {
    requires dev.jceed;
    requires dev.jceed.bindings;

    provides dev.jceed.internal.driver.Vendor with
            dev.jceed.internal.cuda.CudaVendor;
}
