package dev.jceed.internal.physics;

import dev.jceed.internal.physics.Datum.Captured;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Finds the instruction that made a lambda which is not serializable. Such a lambda tells only the class that made it,
 * its interface and the types that it captured. If several instructions fit, the variable that held it must settle
 * which. Nothing is guessed.
 */
final class LambdaSites {
    /** Where a captured object was read from. */
    sealed interface Origin {
        record FinalField(Field field) implements Origin {}

        /** The value that another lambda captured in some position. */
        record Capture(Class<?> host, Handle implementation, int position) implements Origin {}
    }

    private record Site(Bytecode code, int index) {
        AbstractInsnNode instruction() {
            return code.instruction(index);
        }
    }

    private LambdaSites() {}

    static Lambda find(ClassFiles classes, Captured captured) {
        Class<?> type = captured.object().getClass();
        Class<?> host =
                classes.resolve(type, type.getName().substring(0, type.getName().lastIndexOf("$$Lambda")));
        Class<?> face = type.getInterfaces()[0];
        if (!ClassFiles.isPlatform(host)) {
            List<Site> all = new ArrayList<>();
            for (Bytecode code : classes.file(host).methods()) {
                IntStream.range(0, code.length()).forEach(index -> all.add(new Site(code, index)));
            }
            Type[] captures = classes.instanceFields(type).stream()
                    .map(field -> Type.getType(field.getType()))
                    .toArray(Type[]::new);
            String descriptor = Type.getMethodDescriptor(Type.getType(face), captures);
            List<Site> fitting = all.stream()
                    .filter(site -> site.instruction() instanceof InvokeDynamicInsnNode maker
                            && Lambda.isMadeBy(maker)
                            && maker.desc.equals(descriptor))
                    .toList();
            if (fitting.stream().map(site -> lambda(host, site)).distinct().count() == 1) {
                return lambda(host, fitting.getFirst());
            }
            Site source = source(host, all, captured.origin());
            if (source != null && fitting.contains(source)) {
                return lambda(host, source);
            }
        }
        throw new Refusal(
                "a call of " + captured.name() + ", a lambda that does not tell which code it runs",
                "Make it serializable where it is written, with the cast (" + ClassFiles.shortName(face)
                        + " & Serializable), or write it inside the body");
    }

    private static Lambda lambda(Class<?> host, Site site) {
        return Lambda.of(host, (InvokeDynamicInsnNode) site.instruction());
    }

    /** The one instruction whose result the origin can hold. */
    private static @Nullable Site source(Class<?> host, List<Site> all, @Nullable Origin origin) {
        List<Site> uses = all.stream().filter(site -> isUse(host, site, origin)).toList();
        if (uses.size() != 1) {
            return null;
        }
        Site store = origin instanceof Origin.Capture capture ? storeOf(uses.getFirst(), capture) : uses.getFirst();
        return store == null || isEntered(store.code(), store.index() - 1, store.index(), true)
                ? null
                : new Site(store.code(), store.index() - 1);
    }

    private static boolean isUse(Class<?> host, Site site, @Nullable Origin origin) {
        return switch (origin) {
            case Origin.FinalField(Field field) ->
                field.getDeclaringClass() == host
                        && site.instruction() instanceof FieldInsnNode put
                        && (put.getOpcode() == Opcodes.PUTSTATIC || put.getOpcode() == Opcodes.PUTFIELD)
                        && put.owner.equals(Type.getInternalName(host))
                        && put.name.equals(field.getName());
            case Origin.Capture(Class<?> outer, Handle target, int _) ->
                outer == host
                        && !site.code().method.name.equals("$deserializeLambda$")
                        && site.instruction() instanceof InvokeDynamicInsnNode maker
                        && Lambda.isMadeBy(maker)
                        && maker.bsmArgs[1] instanceof Handle handle
                        && handle.getName().equals(target.getName())
                        && handle.getDesc().equals(target.getDesc());
            case null -> false;
        };
    }

    /** The store to the local variable that a lambda captures, if every way to the lambda passes it last. */
    private static @Nullable Site storeOf(Site maker, Origin.Capture capture) {
        Bytecode code = maker.code();
        int first = maker.index() - Type.getArgumentCount(((InvokeDynamicInsnNode) maker.instruction()).desc);
        boolean plainLoads = first >= 0
                && IntStream.range(first, maker.index()).allMatch(i -> code.instruction(i) instanceof VarInsnNode);
        if (!plainLoads || !(code.instruction(first + capture.position()) instanceof VarInsnNode load)) {
            return null;
        }
        for (int i = first - 1; i > 0; i--) {
            if (code.instruction(i) instanceof VarInsnNode store
                    && store.getOpcode() == Opcodes.ASTORE
                    && store.var == load.var) {
                return isEntered(code, i, maker.index(), false) ? null : new Site(code, i);
            }
        }
        return null;
    }

    /** Whether a jump from before {@code after}, or if asked from anywhere else, lands after it and by {@code last}. */
    private static boolean isEntered(Bytecode code, int after, int last, boolean fromAnywhere) {
        return IntStream.range(0, fromAnywhere ? code.length() : after)
                .filter(i -> i != after)
                .anyMatch(i -> code.successors(i).stream().anyMatch(target -> target > after && target <= last));
    }
}
