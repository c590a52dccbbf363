package dev.jceed.internal.bakeoff;

import java.util.Locale;

/** Where the physics gets the shape of an element. */
public enum Geometry {
    /** Factors at each point, computed beforehand. */
    STORED,
    /** The coordinate gradient and the weight, in every apply. */
    ONTHEFLY;

    /** The name on the command line and in CSV files. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
