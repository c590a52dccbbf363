package dev.jceed.internal.physics;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the user's fields and records by reflection, through an open package or through the lookup that the user gave. */
record Reflection(Lookup lookup) {
    /** Reads one field of an object, or a static field, for which the object is ignored. */
    interface Getter {
        @Nullable
        Object get(@Nullable Object owner);
    }

    interface Call<T extends @Nullable Object> {
        T run() throws Throwable;
    }

    Getter getter(Field field) {
        if (field.trySetAccessible()) {
            return owner -> unchecked(() -> field.get(owner));
        }
        MethodHandle handle = handle(field);
        return owner -> unchecked(() -> handle.invoke(owner));
    }

    /** A getter that does not box: it has the type {@code (Object) T}, for a field of the type T. */
    MethodHandle handle(Field field) {
        try {
            Lookup caller = field.trySetAccessible()
                    ? MethodHandles.lookup()
                    : MethodHandles.privateLookupIn(field.getDeclaringClass(), lookup);
            MethodHandle handle = caller.unreflectGetter(field);
            return Modifier.isStatic(field.getModifiers())
                    ? MethodHandles.dropArguments(handle, 0, Object.class)
                    : handle.asType(handle.type().changeParameterType(0, Object.class));
        } catch (IllegalAccessException e) {
            throw closed("a read of " + name(field), field.getDeclaringClass());
        }
    }

    /** Reads a record's field, as the body's bytecode will. A public record of a closed module is read through its accessor. */
    Getter getter(RecordComponent component) {
        try {
            return getter(unchecked(() -> component.getDeclaringRecord().getDeclaredField(component.getName())));
        } catch (Refusal refusal) {
            var accessor = component.getAccessor();
            if (!accessor.trySetAccessible()) {
                throw refusal;
            }
            return owner -> unchecked(() -> accessor.invoke(owner));
        }
    }

    /** The canonical constructor, which throws what the record's own checks throw. */
    Function<Object[], Object> constructor(Class<?> record) {
        Class<?>[] types = Arrays.stream(record.getRecordComponents())
                .map(RecordComponent::getType)
                .toArray(Class<?>[]::new);
        Constructor<?> constructor = unchecked(() -> record.getDeclaredConstructor(types));
        try {
            Lookup caller = constructor.trySetAccessible()
                    ? MethodHandles.lookup()
                    : MethodHandles.privateLookupIn(record, lookup);
            MethodHandle handle = caller.unreflectConstructor(constructor).asFixedArity();
            return arguments -> unchecked(() -> handle.invokeWithArguments(arguments));
        } catch (IllegalAccessException e) {
            throw closed("the record " + record.getSimpleName(), record);
        }
    }

    static String name(Field field) {
        return ClassFiles.shortName(field.getDeclaringClass()) + "." + field.getName();
    }

    private static Refusal closed(String construct, Class<?> owner) {
        if (ClassFiles.isPlatform(owner)) {
            return new Refusal(
                    construct + ", which is private to the JDK", "Copy what you need into a double or an array first");
        }
        Module own = Reflection.class.getModule();
        return new Refusal(
                construct + ", because " + owner.getModule() + " does not open package " + owner.getPackageName(),
                "Add 'opens " + owner.getPackageName() + (own.isNamed() ? " to " + own.getName() : "")
                        + ";' to its module-info.java, or call lookup(MethodHandles.lookup()) on the builder from that"
                        + " module");
    }

    static <T extends @Nullable Object> T unchecked(Call<T> call) {
        try {
            return call.run();
        } catch (Throwable e) {
            throw rethrown(e);
        }
    }

    /** What to throw for the failure of a reflective call. */
    static RuntimeException rethrown(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(failure);
    }
}
