package dev.jceed.internal.physics;

import dev.jceed.internal.ir.Op;
import dev.jceed.internal.ir.Value;
import dev.jceed.internal.physics.Datum.Captured;
import dev.jceed.internal.physics.Datum.Scalar;
import java.util.List;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/** The uses that javac makes of invokedynamic: lambdas, string concatenation, pattern switches and records' methods. */
final class DynamicSites {
    private DynamicSites() {}

    static void execute(Execution execution, InvokeDynamicInsnNode site, JvmState state) {
        List<Datum> arguments = Inliner.popArguments(site.desc, state);
        state.push(
                result(execution, site, arguments, state),
                Type.getReturnType(site.desc).getSize());
    }

    private static Datum result(
            Execution execution, InvokeDynamicInsnNode site, List<Datum> arguments, JvmState state) {
        if (Lambda.isMadeBy(site)) {
            Class<?> face = execution.resolve(Type.getReturnType(site.desc).getInternalName());
            ObjectType shape = new ObjectType.Closure(face, Lambda.of(execution.frame().code.owner, site));
            return execution.allocate(state, shape, arguments.toArray(Datum[]::new));
        }
        return switch (site.bsm.getOwner()) {
            case "java/lang/invoke/StringConcatFactory" -> Messages.concatenate(site, arguments);
            case "java/lang/runtime/SwitchBootstraps" -> firstMatch(execution, site, arguments, state);
            case "java/lang/runtime/ObjectMethods" -> {
                if (!site.name.equals("toString")) {
                    throw new Refusal("a record's " + site.name, "Work with its components");
                }
                yield new Datum.Text(ClassFiles.shortName(execution.frame().code.owner) + "[?]");
            }
            default ->
                throw new Refusal(
                        "a dynamic call through " + site.bsm.getOwner().replace('/', '.'),
                        "Compile the physics with javac --release 22");
        };
    }

    /** The index of the first label that matches, from the one at which a failed guard restarts. Null gives -1. */
    private static Datum firstMatch(
            Execution execution, InvokeDynamicInsnNode site, List<Datum> arguments, JvmState state) {
        if (arguments.getFirst() instanceof Scalar) {
            throw new Refusal("a pattern switch on a number", "Use if and else");
        }
        Value restart = arguments.get(1).value();
        return execution.selects.map(arguments.getFirst(), object -> {
            if (object == Datum.Special.NULL) {
                return Scalar.ofInt(-1);
            }
            Datum index = Scalar.ofInt(site.bsmArgs.length);
            for (int i = site.bsmArgs.length - 1; i >= 0; i--) {
                if (matches(execution, site.bsmArgs[i], object, site.name.equals("enumSwitch"), state)) {
                    Value open = execution.builder.compute(Op.LESS_OR_EQUAL, restart, Value.ofInt(i));
                    index = execution.selects.choose(open, Scalar.ofInt(i), index);
                }
            }
            return index;
        });
    }

    private static boolean matches(Execution execution, Object label, Datum object, boolean onEnum, JvmState state) {
        Object known = object instanceof Captured captured ? captured.object() : null;
        return switch (label) {
            case Type type
            when type.getSort() >= Type.ARRAY ->
                execution.resolve(type.getInternalName()).isAssignableFrom(References.classOf(object, state));
            case String name
            when onEnum -> known instanceof Enum<?> constant && constant.name().equals(name);
            case String text when known != null -> text.equals(known);
            // A qualified enum constant is EnumDesc.of(ClassDesc.of(className), name).
            case ConstantDynamic description
            when description.getDescriptor().equals("Ljava/lang/Enum$EnumDesc;")
                    && description.getBootstrapMethodArgument(1) instanceof ConstantDynamic type ->
                known instanceof Enum<?> constant
                        && constant.name().equals(description.getBootstrapMethodArgument(2))
                        && constant.getDeclaringClass().getName().equals(type.getBootstrapMethodArgument(1));
            default -> throw new Refusal("the label " + label + " of a pattern switch", "Use if and else");
        };
    }
}
