package dev.jceed.device;

/**
 * A GPU, its driver or its compiler is missing or has failed. Where a vendor's call failed, the message has the name
 * of the call and the name of its error.
 */
public final class DeviceException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Creates an exception whose message says what failed and what to do. */
    public DeviceException(String message) {
        super(message);
    }

    /** Creates an exception that adds context to its cause. */
    public DeviceException(String message, Throwable cause) {
        super(message, cause);
    }
}
