package dev.jceed.internal.cpu.bytecode;

import dev.jceed.internal.cpu.bytecode.MethodCode.Expression;
import dev.jceed.internal.cpu.bytecode.MethodCode.Local;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** The loops over the lines of a box, in a method whose first four arguments are those of {@link Sweep#run}. */
final class LineLoops {
    /** The bytes from one entry of a line to the next. */
    final Expression stride;

    private final MethodCode code;
    private final long pack;

    LineLoops(MethodCode code, Simd simd) {
        this.code = code;
        pack = simd.packBytes();
        stride = code.stride(code.times(code.argument(2).value(), pack));
    }

    /** Gives the addresses of a line's entries, in order. Each is one addition, so no multiple of the stride takes a register. */
    List<Expression> entries(Expression line, int count) {
        List<Expression> entries = new ArrayList<>(List.of(line));
        while (entries.size() < count) {
            entries.add(code.let(code.plus(entries.getLast(), stride)));
        }
        return entries;
    }

    /** The body gets the start of a line and that of its result. The steps are the bytes of one outer index. */
    void each(Expression fromStep, Expression toStep, BiConsumer<Expression, Expression> body) {
        Local from = code.argument(0);
        Local to = code.argument(1);
        Local outer = code.argument(3);
        code.until(outer, code.of(0L), () -> {
            Local offset = code.variable(code.of(0L));
            code.until(offset, stride, () -> {
                body.accept(
                        code.address(code.plus(from.value(), offset.value())),
                        code.address(code.plus(to.value(), offset.value())));
                code.advance(offset, code.of(pack));
            });
            code.advance(from, fromStep);
            code.advance(to, toStep);
            code.advance(outer, code.of(-1L));
        });
    }
}
