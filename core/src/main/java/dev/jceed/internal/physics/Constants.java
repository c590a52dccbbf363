package dev.jceed.internal.physics;

import dev.jceed.internal.ir.Value;
import dev.jceed.internal.physics.Datum.Captured;
import dev.jceed.internal.physics.Datum.Scalar;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Reads captured and static values, each once, and keeps what it needs to tell later whether one has changed. */
final class Constants {
    record Watch(String name, BooleanSupplier unchanged) {}

    private final Access access;
    private final List<Watch> watches = new ArrayList<>();
    private final IdentityHashMap<@Nullable Object, Map<Field, Datum>> fields = new IdentityHashMap<>();
    private final IdentityHashMap<Object, List<Datum>> arrays = new IdentityHashMap<>();

    Constants(Access access) {
        this.access = access;
    }

    List<Watch> watches() {
        return List.copyOf(watches);
    }

    static boolean isBox(Class<?> type) {
        return !type.isPrimitive() && unboxed(type).isPrimitive();
    }

    static Class<?> unboxed(Class<?> type) {
        return MethodType.methodType(type).unwrap().returnType();
    }

    static Datum scalar(Object box) {
        return switch (box) {
            case Double real -> new Scalar(Value.of(real));
            case Float real -> new Scalar(Value.of(real));
            case Long whole -> new Scalar(Value.ofLong(whole));
            case Boolean truth -> Scalar.ofBoolean(truth);
            case Character character -> Scalar.ofInt(character);
            default -> Scalar.ofInt(((Number) box).intValue());
        };
    }

    /** A value as reflection gives it, which is boxed if its declared type is primitive. */
    static Datum of(@Nullable Object value, boolean primitive, String name, LambdaSites.@Nullable Origin origin) {
        if (value == null) {
            return Datum.Special.NULL;
        }
        return primitive ? scalar(value) : new Captured(value, name, origin);
    }

    /** A field of an object, or with no object a static field. */
    Datum field(@Nullable Object owner, Field field) {
        if (owner != null && isBox(owner.getClass())) {
            return scalar(owner);
        }
        return fields.computeIfAbsent(owner, _ -> new HashMap<>()).computeIfAbsent(field, _ -> read(owner, field));
    }

    /** A final field's value as reflection gives it. */
    @Nullable
    Object raw(Object owner, Field field) {
        return access.getter(field).get(owner);
    }

    private Datum read(@Nullable Object owner, Field field) {
        Access.Getter getter = access.getter(field);
        Object value = getter.get(owner);
        boolean primitive = field.getType().isPrimitive();
        boolean fixed = Modifier.isFinal(field.getModifiers());
        String name = (owner == null ? "the static field " : "the captured field ") + Access.name(field);
        // Even a static final field can change, if the body is translated while its class is being initialised.
        if (owner == null || !fixed) {
            boolean byValue = primitive || (value != null && isBox(value.getClass()));
            watches.add(new Watch(
                    name, () -> byValue ? Objects.equals(getter.get(owner), value) : getter.get(owner) == value));
        }
        return of(value, primitive, name, fixed ? new LambdaSites.Origin.FinalField(field) : null);
    }

    /** The elements of an array, as they were when it was first read. */
    List<Datum> elements(Captured array) {
        return arrays.computeIfAbsent(array.object(), original -> {
            int length = Array.getLength(original);
            Class<?> type = original.getClass().getComponentType();
            Object copy = Array.newInstance(type, length);
            System.arraycopy(original, 0, copy, 0, length);
            watches.add(new Watch(array.name(), () -> sameElements(original, copy)));
            return new AbstractList<>() {
                @Override
                public Datum get(int index) {
                    Object element = Array.get(copy, index);
                    return type.isPrimitive()
                            ? scalar(element)
                            : of(element, false, array.name() + "[" + index + "]", null);
                }

                @Override
                public int size() {
                    return length;
                }
            };
        });
    }

    /** Compares references by identity, so it runs none of the user's code. */
    private static boolean sameElements(Object a, Object b) {
        if (!(a instanceof Object[] now && b instanceof Object[] then)) {
            return Objects.deepEquals(a, b);
        }
        for (int i = 0; i < now.length; i++) {
            if (now[i] != then[i]) {
                return false;
            }
        }
        return true;
    }
}
