package dev.jceed.internal.cpu.bytecode;

import dev.jceed.internal.cpu.bytecode.MethodCode.Expression;

/** The direction of a copy between a vector and packs: a gather or a scatter. */
public enum Move {
    GATHER,
    /** As {@link #ADD} to an entry that is zero, so a negative zero comes out positive. */
    STORE,
    ADD;

    void write(MethodCode code, Expression entry, Expression lane) {
        switch (this) {
            case GATHER -> code.store(lane, code.load(entry));
            case STORE -> code.store(entry, code.plus(code.of(0.0), code.load(lane)));
            case ADD -> {
                Expression address = code.let(entry);
                code.store(address, code.plus(code.load(address), code.load(lane)));
            }
        }
    }
}
