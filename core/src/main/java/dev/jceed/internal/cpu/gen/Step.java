package dev.jceed.internal.cpu.gen;

import dev.jceed.internal.cpu.bytecode.Sweep;

/** One thing that is done to each batch. */
interface Step {
    void run(Batch batch);

    /** A sweep between two places in the scratch. */
    record Pass(Sweep sweep, long from, long to, long inner, long outer) implements Step {
        @Override
        public void run(Batch batch) {
            sweep.run(batch.scratch + from, batch.scratch + to, inner, outer);
        }
    }
}
