import org.jspecify.annotations.NullMarked;

/** The {@code /gpu/hip} backends, for AMD GPUs. It has no API: being on the module path or the class path is enough. */
@NullMarked
module dev.jceed.hip {
    requires dev.jceed;
    requires dev.jceed.bindings;

    provides dev.jceed.internal.driver.Vendor with
            dev.jceed.internal.hip.HipVendor;
}
