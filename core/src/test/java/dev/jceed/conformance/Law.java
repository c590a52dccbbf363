package dev.jceed.conformance;

import java.io.Serializable;

/** Physics for any fields. It sees the slots of all inputs in one array, and of all outputs in another. */
interface Law extends Serializable {
    void apply(double[] in, double[] out);
}
