package dev.jceed.internal.cpu.bytecode;

import dev.jceed.internal.cpu.bytecode.Code.Expression;

/** Which way entries go between a vector and packs. */
public enum Move {
    GATHER,
    /** As {@link #ADD} to an entry that is zero, so a negative zero comes out positive. */
    STORE,
    ADD;

    void write(Code code, Expression entry, Expression lane) {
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
