package dev.jceed.internal.gpu.source;

import dev.jceed.internal.model.ElementMap;

/** What the host passes for one parameter of a generated kernel. All but {@link ParameterValues} take 8 bytes or less. */
public sealed interface Argument {
    /** A size or a stride, which is fixed for the operator. */
    record Fixed(long value) implements Argument {}

    /** The first item of this launch. A grid too large for one launch takes several. */
    record FirstItem() implements Argument {}

    record Vector(int slot) implements Argument {}

    /** The ordinal of a {@link WriteMode}. */
    record Writing(int slot) implements Argument {}

    record Offsets(ElementMap.Offsets map) implements Argument {}

    /** Where a failing point stores its fault code. */
    record FaultCode() implements Argument {}

    /** The physics' parameters, as a struct of doubles. */
    record ParameterValues(int count) implements Argument {}

    /** The physics' parameters, in device memory. */
    record ParameterAddress() implements Argument {}
}
