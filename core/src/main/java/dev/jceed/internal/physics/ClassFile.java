package dev.jceed.internal.physics;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodNode;

/** The bytes of one class. It parses each method when that is first asked for. Any thread may share it. */
final class ClassFile {
    private static final int MAJOR_VERSION_OFFSET = 6;

    private final Class<?> type;
    private final byte[] bytes;
    private final Map<String, Optional<Bytecode>> methods = new ConcurrentHashMap<>();

    ClassFile(Class<?> type, byte[] bytes) {
        this.type = type;
        this.bytes = bytes;
    }

    boolean holds(byte[] other) {
        return Arrays.equals(bytes, other);
    }

    /** A method that this very class declares. */
    Optional<Bytecode> method(String name, String descriptor) {
        return methods.computeIfAbsent(
                name + descriptor, key -> parse(key::equals).stream().findFirst());
    }

    List<Bytecode> methods() {
        return parse(_ -> true);
    }

    private List<Bytecode> parse(Predicate<String> wanted) {
        var visitor = new ClassVisitor(Opcodes.ASM9) {
            final List<MethodNode> found = new ArrayList<>();
            String file = "";

            @Override
            public void visitSource(@Nullable String source, @Nullable String debug) {
                file = source == null ? "" : source;
            }

            @Override
            public @Nullable MethodVisitor visitMethod(
                    int access, String name, String descriptor, String signature, String[] exceptions) {
                if (!wanted.test(name + descriptor)) {
                    return null;
                }
                found.add(new MethodNode(access, name, descriptor, signature, exceptions));
                return found.getLast();
            }
        };
        // ASM rejects a version that is newer than itself. What matters is whether it knows each construct.
        byte[] relabelled = bytes.clone();
        relabelled[MAJOR_VERSION_OFFSET] = 0;
        relabelled[MAJOR_VERSION_OFFSET + 1] = Opcodes.V22;
        try {
            new ClassReader(relabelled).accept(visitor, ClassReader.SKIP_FRAMES);
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new Refusal(
                    "the class file of " + type.getName() + ", which holds a construct that jceed does not know",
                    "Compile it with --release 22",
                    e);
        }
        return visitor.found.stream()
                .map(method -> new Bytecode(type, visitor.file, method))
                .toList();
    }
}
