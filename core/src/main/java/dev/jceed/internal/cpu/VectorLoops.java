package dev.jceed.internal.cpu;

import dev.jceed.internal.backend.Algebra;
import java.lang.foreign.MemorySegment;

/** The arithmetic of {@link Algebra}'s methods of the same names, on memory that stays alive during each call. */
public interface VectorLoops {
    void set(
            MemorySegment target,
            Algebra.Range range,
            Algebra.Formula formula,
            MemorySegment x,
            MemorySegment y,
            double a,
            double b);

    double reduce(Algebra.Reduction reduction, MemorySegment x, MemorySegment y, double a);

    double axpyDot(MemorySegment y, double a, MemorySegment x, MemorySegment z);

    void advance(MemorySegment y, double a, MemorySegment p, double b, MemorySegment z);

    void weighDifference(MemorySegment y, double a, MemorySegment w, MemorySegment x, MemorySegment z, double b);

    void multiply(int[] starts, int[] columns, MemorySegment values, MemorySegment x, MemorySegment y, boolean adds);
}
