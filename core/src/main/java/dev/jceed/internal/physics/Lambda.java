package dev.jceed.internal.physics;

import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/**
 * What a lambda or a method reference does: it calls a method with its captured values and then its arguments.
 *
 * @param host the class whose code made it
 * @param type the types that the interface's method takes and returns here, with generic types filled in
 */
record Lambda(Class<?> host, Type type, Handle implementation) {
    static boolean isMadeBy(InvokeDynamicInsnNode site) {
        return site.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory");
    }

    static Lambda of(Class<?> host, InvokeDynamicInsnNode site) {
        return new Lambda(host, (Type) site.bsmArgs[2], (Handle) site.bsmArgs[1]);
    }

    boolean constructs() {
        return implementation.getTag() == Opcodes.H_NEWINVOKESPECIAL;
    }

    /** The types of the captured values and the arguments together, as the implementation takes them. */
    Type[] implementationArguments() {
        String descriptor = implementation.getDesc();
        if (implementation.getTag() != Opcodes.H_INVOKESTATIC && !constructs()) {
            descriptor = "(" + Type.getObjectType(implementation.getOwner()).getDescriptor() + descriptor.substring(1);
        }
        return Type.getArgumentTypes(descriptor);
    }
}
