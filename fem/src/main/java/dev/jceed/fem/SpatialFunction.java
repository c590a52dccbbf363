package dev.jceed.fem;

import java.io.Serializable;

/**
 * A scalar function of position. It runs on the host, on the calling thread, so it may use any Java. Each of several
 * {@link Ranks} calls it at its own points. There it may use {@link Field#at}, but a collective call throws.
 *
 * <p>It is serializable only because that is how Java tells which method a lambda stands for.
 */
@FunctionalInterface
public interface SpatialFunction extends Serializable {
    /** The value at a point. In 2D, z is 0. */
    double at(double x, double y, double z);

    /** The same value everywhere, which takes less memory and time than a lambda that returns it. */
    static SpatialFunction constant(double value) {
        return new Uniform(value);
    }
}
