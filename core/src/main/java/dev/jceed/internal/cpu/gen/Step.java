package dev.jceed.internal.cpu.gen;

import dev.jceed.internal.cpu.bytecode.Sweep;

/** One step, such as a gather or a contraction, that runs on each batch. */
interface Step {
    void run(Batch batch);

    /** A contraction along one direction, between two offsets in the scratch. */
    record Pass(Sweep sweep, long from, long to, long inner, long outer) implements Step {
        @Override
        public void run(Batch batch) {
            sweep.run(batch.scratch + from, batch.scratch + to, inner, outer);
        }
    }
}
