package dev.jceed.internal.physics;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A variable that a translation read and that can change, with the value that it had then. Numbers are compared by
 * their bits, with all NaNs alike. A comparison that finds no change allocates nothing and runs none of the user's code.
 */
sealed interface Snapshot {
    /** Returns null if the variable still has its value, and else a clause that names it and the change. */
    @Nullable
    String change();

    /** The snapshot of a field, whose getter comes from {@link Reflection#handle}. */
    static Snapshot ofField(String name, MethodHandle getter, @Nullable Object owner, @Nullable Object value) {
        Class<?> type = getter.type().returnType();
        Class<?> widest = !type.isPrimitive()
                ? Object.class
                : type == double.class || type == float.class ? double.class : long.class;
        MethodHandle read = MethodHandles.explicitCastArguments(getter, MethodType.methodType(widest, Object.class));
        if (value == null || !type.isPrimitive()) {
            return new ReferenceField(name, read, owner, value);
        }
        return new NumberField(name, read, owner, type, value, NumberField.bits(read, owner));
    }

    /** A field of a primitive type, which the getter widens to a double or a long. */
    record NumberField(
            String name, MethodHandle getter, @Nullable Object owner, Class<?> type, Object value, long bits)
            implements Snapshot {
        @Override
        public @Nullable String change() {
            if (bits(getter, owner) == bits) {
                return null;
            }
            MethodHandle narrow =
                    MethodHandles.explicitCastArguments(getter, getter.type().changeReturnType(type));
            return describe(name, value, Reflection.unchecked(() -> narrow.invoke(owner)));
        }

        private static long bits(MethodHandle getter, @Nullable Object owner) {
            try {
                return getter.type().returnType() == double.class
                        ? Double.doubleToLongBits((double) getter.invokeExact(owner))
                        : (long) getter.invokeExact(owner);
            } catch (Throwable e) {
                throw Reflection.rethrown(e);
            }
        }
    }

    record ReferenceField(
            String name,
            MethodHandle getter,
            @Nullable Object owner,
            @Nullable Object value) implements Snapshot {
        @Override
        public @Nullable String change() {
            Object now;
            try {
                now = (Object) getter.invokeExact(owner);
            } catch (Throwable e) {
                throw Reflection.rethrown(e);
            }
            return same(value, now) ? null : describe(name, value, now);
        }
    }

    /** The elements of an array from one index up to another, and a copy of them. */
    record Elements(String name, Object array, int from, int to, Object copy) implements Snapshot {
        @Override
        public @Nullable String change() {
            int at = mismatch();
            return at < 0
                    ? null
                    : describe(
                            "element " + (from + at) + " of " + name, Array.get(copy, at), Array.get(array, from + at));
        }

        /** The JDK compares primitive arrays a SIMD vector at a time. */
        private int mismatch() {
            int length = to - from;
            return switch (array) {
                case double[] now -> Arrays.mismatch(now, from, to, (double[]) copy, 0, length);
                case int[] now -> Arrays.mismatch(now, from, to, (int[]) copy, 0, length);
                case float[] now -> Arrays.mismatch(now, from, to, (float[]) copy, 0, length);
                case long[] now -> Arrays.mismatch(now, from, to, (long[]) copy, 0, length);
                case short[] now -> Arrays.mismatch(now, from, to, (short[]) copy, 0, length);
                case char[] now -> Arrays.mismatch(now, from, to, (char[]) copy, 0, length);
                case byte[] now -> Arrays.mismatch(now, from, to, (byte[]) copy, 0, length);
                case boolean[] now -> Arrays.mismatch(now, from, to, (boolean[]) copy, 0, length);
                default -> {
                    for (int i = 0; i < length; i++) {
                        if (!same(((Object[]) copy)[i], ((Object[]) array)[from + i])) {
                            yield i;
                        }
                    }
                    yield -1;
                }
            };
        }
    }

    /** Boxed numbers and strings are compared by value, and other objects by identity. */
    private static boolean same(@Nullable Object then, @Nullable Object now) {
        return then == now || (then != null && isValue(then) && then.equals(now));
    }

    private static boolean isValue(@Nullable Object object) {
        return object instanceof String || (object != null && Constants.isBox(object.getClass()));
    }

    private static String describe(String name, @Nullable Object then, @Nullable Object now) {
        return name + " has changed" + (isValue(then) && isValue(now) ? " from " + then + " to " + now : "");
    }
}
