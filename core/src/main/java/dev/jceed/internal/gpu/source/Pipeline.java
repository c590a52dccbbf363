package dev.jceed.internal.gpu.source;

import dev.jceed.internal.driver.DeviceProperties;
import dev.jceed.internal.model.Mode;
import dev.jceed.internal.plan.OperatorPlan;
import dev.jceed.internal.plan.Stage;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * The kernels of one operator, in the order in which they run.
 *
 * @param scratch the lengths of the vectors between the kernels, whose slots follow those of the plan
 * @param writtenOnce the plan's slots whose every entry the kernels write exactly once
 */
public record Pipeline(
        Tier tier, String reason, List<KernelSource> kernels, List<Long> scratch, Set<Integer> writtenOnce) {
    /** What the resource asked for. With {@code strict} an operator may not drop to a slower tier. */
    public record Options(Tier tier, boolean deterministic, boolean strict, boolean tune) {
        public boolean isDeterministic() {
            return deterministic || tier == Tier.REF;
        }
    }

    /**
     * Whether an operator fits the tier that was asked for. Where shared memory is scarce, too few waves are resident
     * to hide the latency of private memory, so a tensor kernel that could be split must also fit the registers.
     */
    public static boolean fits(OperatorPlan plan, Options options, DeviceProperties device) {
        try {
            new PipelineBuilder(plan, options.tier, options.deterministic, Variant.RULE, device).build("");
            return options.tier != Tier.GEN
                    || !BlockShape.isSharedScarce(device)
                    || !isDivisibleTensorKernel(plan.whole())
                    || FusedKernel.keepsColumnsInRegisters(plan.whole(), device);
        } catch (ElementTooLarge e) {
            return false;
        }
    }

    private static boolean isDivisibleTensorKernel(Stage stage) {
        return stage.locations() == null
                && stage.bases().stream().anyMatch(basis -> basis.parts(Mode.INTERP) > 1)
                && FusedKernel.suits(stage);
    }

    /** The one kernel of an operator that fits {@code gen} and need not be deterministic, in any variant. */
    public static Pipeline fused(OperatorPlan plan, Variant variant, DeviceProperties device) {
        return new PipelineBuilder(plan, Tier.GEN, false, variant, device).build("");
    }

    /**
     * Writes an operator's kernels on the first tier that it fits, from the one that was asked for.
     *
     * @throws IllegalArgumentException if it would have to drop a tier, and may not
     */
    public static Pipeline of(OperatorPlan plan, Options options, DeviceProperties device) {
        String drops = "";
        for (Tier tier : EnumSet.range(options.tier, Tier.REF)) {
            try {
                return new PipelineBuilder(plan, tier, options.deterministic, Variant.RULE, device).build(drops);
            } catch (ElementTooLarge e) {
                if (options.strict && tier != Tier.REF) {
                    throw new IllegalArgumentException(
                            plan.label() + " does not fit the " + tier + " tier on " + device.name() + ": "
                                    + e.getMessage() + "; without the option strict it runs on a slower tier",
                            e);
                }
                drops += "not " + tier + ", since " + e.getMessage() + "; ";
            }
        }
        throw new IllegalArgumentException(plan.label() + " fits no tier on " + device.name() + ": " + drops);
    }
}
