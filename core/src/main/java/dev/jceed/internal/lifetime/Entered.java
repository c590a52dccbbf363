package dev.jceed.internal.lifetime;

/** A lock or a device that has been entered, and that closing leaves. Owners keep one, so entering allocates nothing. */
public interface Entered extends AutoCloseable {
    @Override
    void close();
}
