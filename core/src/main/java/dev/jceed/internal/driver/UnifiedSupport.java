package dev.jceed.internal.driver;

/** Whether the host can use a device's allocations directly, and its kernels any host memory. */
public sealed interface UnifiedSupport {
    /** The device says that it can. */
    record Detected() implements UnifiedSupport {}

    /** The runtime cannot tell, so {@code memory=unified} is taken on trust. */
    record OnRequest() implements UnifiedSupport {}

    /** It cannot. The reason includes the cure, where there is one. */
    record Unavailable(String reason) implements UnifiedSupport {}
}
