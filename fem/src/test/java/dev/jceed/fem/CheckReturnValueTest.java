package dev.jceed.fem;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.Ceed;
import dev.jceed.device.Device;
import dev.jceed.internal.annotation.CheckReturnValue;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Error Prone and IDEs flag a dropped result only where the method is marked. */
class CheckReturnValueTest {
    @Test
    void everyPublicMethodThatReturnsAChangedCopyIsMarkedAndNoBuildersMethodIs() throws Exception {
        List<String> copying = new ArrayList<>();
        List<String> marked = new ArrayList<>();
        for (Class<?> member : List.of(Ceed.class, Device.class, Mesh.class)) {
            for (ClassNode owner : packageOf(member)) {
                for (MethodNode method : owner.methods) {
                    if (isPublicAndReturnsItsOwnType(owner, method)) {
                        String name = owner.name + "." + method.name + method.desc;
                        if (!returnsThis(owner, method)) {
                            copying.add(name);
                        }
                        if (isMarked(method)) {
                            marked.add(name);
                        }
                    }
                }
            }
        }

        assertThat(copying).anyMatch(name -> name.contains("Dirichlet.withFixed("));
        assertThat(copying.stream().filter(name -> !marked.contains(name)))
                .as("methods that need @CheckReturnValue")
                .isEmpty();
        assertThat(marked).isSubsetOf(copying);
    }

    private static boolean isPublicAndReturnsItsOwnType(ClassNode owner, MethodNode method) {
        int kind = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC | Opcodes.ACC_ABSTRACT;
        return (owner.access & Opcodes.ACC_PUBLIC) != 0
                && (method.access & kind) == Opcodes.ACC_PUBLIC
                && Type.getReturnType(method.desc).equals(Type.getObjectType(owner.name));
    }

    private static boolean isMarked(MethodNode method) {
        return method.invisibleAnnotations != null
                && method.invisibleAnnotations.stream()
                        .anyMatch(mark -> mark.desc.equals(Type.getDescriptor(CheckReturnValue.class)));
    }

    /** Whether each return gives {@code this}, or the result of another such method, as a builder's methods do. */
    private static boolean returnsThis(ClassNode owner, MethodNode method) {
        return Stream.of(method.instructions.toArray())
                .filter(instruction -> instruction.getOpcode() == Opcodes.ARETURN)
                .map(AbstractInsnNode::getPrevious)
                .allMatch(result -> switch (result) {
                    case VarInsnNode load -> load.var == 0 && (method.access & Opcodes.ACC_STATIC) == 0;
                    case MethodInsnNode call ->
                        call.owner.equals(owner.name)
                                && !call.name.equals("<init>")
                                && owner.methods.stream()
                                        .filter(callee ->
                                                callee.name.equals(call.name) && callee.desc.equals(call.desc))
                                        .anyMatch(callee -> !callee.equals(method) && returnsThis(owner, callee));
                    default -> false;
                });
    }

    private static List<ClassNode> packageOf(Class<?> member) throws IOException, URISyntaxException {
        Path root = Path.of(
                member.getProtectionDomain().getCodeSource().getLocation().toURI());
        String folder = member.getPackageName().replace('.', '/');
        List<ClassNode> classes = new ArrayList<>();
        try (FileSystem jar = Files.isDirectory(root) ? null : FileSystems.newFileSystem(root);
                Stream<Path> files = Files.list(jar == null ? root.resolve(folder) : jar.getPath(folder))) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".class")).toList()) {
                ClassNode node = new ClassNode();
                new ClassReader(Files.readAllBytes(file))
                        .accept(node, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
                classes.add(node);
            }
        }
        return classes;
    }
}
