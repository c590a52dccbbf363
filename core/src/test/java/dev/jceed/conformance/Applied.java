package dev.jceed.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.Basis;
import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Eval;
import dev.jceed.Operator;
import dev.jceed.Plan;
import dev.jceed.Restriction;
import dev.jceed.Stages;
import java.lang.foreign.Arena;
import java.util.Arrays;

/** Operators that are built, applied once to plain arrays, and closed. */
final class Applied {
    private Applied() {}

    /** The output holds NaN beforehand, so an entry that is not overwritten shows. */
    static double[] once(Ceed ceed, Operator.Builder builder, double[] input, long length) {
        try (Arena arena = Arena.ofConfined()) {
            CeedVector output = ceed.vector(length, arena);
            output.fill(Double.NaN);
            builder.build(arena).apply(ceed.vector(input, arena), output);
            return output.toArray();
        }
    }

    static double[] addedTo(Ceed ceed, Operator.Builder builder, double[] input, double[] before) {
        try (Arena arena = Arena.ofConfined()) {
            CeedVector output = ceed.vector(before, arena);
            builder.build(arena).add(ceed.vector(input, arena), output);
            return output.toArray();
        }
    }

    static double[] gather(Ceed ceed, Restriction restriction, double[] values) {
        return once(ceed, Stages.gather(ceed, restriction), values, restriction.elementVectorLength());
    }

    static double[] scatter(Ceed ceed, Restriction restriction, double[] values) {
        return once(ceed, Stages.scatter(ceed, restriction), values, restriction.length());
    }

    /** For as many elements as the values fill. */
    static double[] evaluate(Ceed ceed, Basis basis, Eval eval, int components, double[] nodal) {
        long elements = nodal.length / components / basis.nodeCount();
        long length = elements * components * basis.size(eval) * basis.pointCount();
        return once(ceed, Stages.evaluate(ceed, basis, eval, elements, components), nodal, length);
    }

    static double[] transpose(Ceed ceed, Basis basis, Eval eval, int components, double[] atPoints) {
        long elements = atPoints.length / components / basis.size(eval) / basis.pointCount();
        long length = elements * components * basis.nodeCount();
        return once(ceed, Stages.evaluateTransposed(ceed, basis, eval, elements, components), atPoints, length);
    }

    /** Whether a shape costs no kernel here, so that a test can sweep over many. */
    static boolean compilesNothing(Ceed ceed) {
        return ceed.resource().equals(Agreement.REFERENCE);
    }

    /** The operator ran on the tier that was asked for, and on a GPU's {@code gen} as one kernel. */
    static void assertKeepsItsTier(Ceed ceed, Plan plan) {
        assertThat(ceed.resource()).as(plan.reason()).endsWith("/" + plan.tier());
        if (ceed.resource().matches("/gpu/.*/gen")) {
            assertThat(plan.source()).containsOnlyOnce("extern \"C\" __global__");
        }
    }

    static double[] joined(double[]... parts) {
        return Arrays.stream(parts).flatMapToDouble(Arrays::stream).toArray();
    }
}
