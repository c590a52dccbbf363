package dev.jceed.internal.cpu.gen;

/** One thing that is done to each batch. */
interface Step {
    void run(Batch batch);
}
