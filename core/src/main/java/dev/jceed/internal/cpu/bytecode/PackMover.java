package dev.jceed.internal.cpu.bytecode;

import dev.jceed.internal.cpu.bytecode.Code.Expression;
import dev.jceed.internal.cpu.bytecode.Code.Local;

/** Copies packs from {@code [point][component]}, where they are one stream for the prefetcher, to a row a component. */
public abstract class PackMover {
    /** More would make the method too large. */
    public static final int MOST_COMPONENTS = 48;

    /** The stride is the bytes from one row to the next. */
    public abstract void run(long stream, long rows, long stride, long points);

    public static PackMover of(int components, Routines routines) {
        long pack = routines.simd.packBytes();
        return routines.load(new ClassCode<>(PackMover.class, "Of" + components).implement(code -> {
            Packs packs = new Packs(code, routines.simd);
            Local stream = code.argument(0);
            Expression stride = code.stride(code.argument(2).value());
            code.walk(code.argument(1).value(), code.argument(3).value(), pack, target -> {
                Expression source = code.address(stream.value());
                for (int c = 0; c < components; c++) {
                    packs.store(code.plus(target, code.times(stride, c)), packs.load(code.plus(source, c * pack)));
                }
                code.advance(stream, code.of(components * pack));
            });
        }));
    }
}
