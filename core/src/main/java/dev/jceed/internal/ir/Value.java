package dev.jceed.internal.ir;

/** An operand. Only a {@link Variable} needs a statement to define it. */
public sealed interface Value {
    Constant TRUE = new Constant(Type.BOOLEAN, 1);
    Constant FALSE = new Constant(Type.BOOLEAN, 0);

    Type type();

    static Constant of(double value) {
        return new Constant(Type.DOUBLE, Double.doubleToRawLongBits(value));
    }

    static Constant ofInt(int value) {
        return new Constant(Type.INT, value);
    }

    static Constant ofLong(long value) {
        return new Constant(Type.LONG, value);
    }

    static Constant ofBoolean(boolean value) {
        return value ? TRUE : FALSE;
    }

    /** A literal: a double's raw bits, a sign-extended integer, or 0 or 1. */
    record Constant(Type type, long bits) implements Value {
        public double asDouble() {
            return Double.longBitsToDouble(bits);
        }
    }

    /** The result of one statement, visible from there to the end of the region that holds it. */
    record Variable(Type type, int id) implements Value {}

    /** One slot of an input field. */
    record Input(int field, int slot) implements Value {
        @Override
        public Type type() {
            return Type.DOUBLE;
        }
    }

    /** One parameter slot. Every slot is stored as a double, and that of an int holds a whole number. */
    record Parameter(Type type, int slot) implements Value {}

    /** What a path gives for a variable that cannot matter after that path. Any value may stand for it. */
    record Unused(Type type) implements Value {}
}
