package dev.jceed.internal.cpu.gen;

/**
 * Divides one thread's time between plain loops and generated code that the JIT has yet to compile. The JIT compiles only
 * what runs, so the generated code gets half of the time. If that does not make it the faster, it then gets little.
 */
final class Trial {
    /** How long generated code gets half of the time: the first, and the second for each class. */
    private static final long PATIENCE_NANOS = 2_000_000_000;

    private static final long CLASS_NANOS = 300_000_000;

    /** After that, plain loops get this many times as long. */
    private static final int LATER_RATIO = 16;

    private final long patience;
    private long plainNanos;
    private long generatedNanos;

    /** The least time of a batch. The least is not disturbed by pauses, or by code that has since been compiled. */
    private long bestPlain = Long.MAX_VALUE;

    private long bestGenerated = Long.MAX_VALUE;

    Trial(long classes) {
        patience = PATIENCE_NANOS + classes * CLASS_NANOS;
    }

    boolean isTurnOfGenerated() {
        return generatedNanos < Math.min(plainNanos, patience + plainNanos / LATER_RATIO);
    }

    /** Takes the time of a batch, and returns whether generated code has been the faster. */
    boolean record(boolean generated, long nanos) {
        if (generated) {
            generatedNanos += nanos;
            bestGenerated = Math.min(bestGenerated, nanos);
        } else {
            // At least 1, so that a coarse clock still gives the generated code its turn.
            plainNanos += Math.max(1, nanos);
            bestPlain = Math.min(bestPlain, nanos);
        }
        return bestGenerated <= bestPlain;
    }
}
