package dev.jceed.internal.physics;

import dev.jceed.internal.ir.Value;
import dev.jceed.internal.physics.Datum.Captured;
import dev.jceed.internal.physics.Datum.Scalar;
import dev.jceed.internal.physics.Datum.Text;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/** Strings and exceptions. Neither reaches a kernel: a string is a constant, or a template for a fault's description. */
final class Messages {
    /** Stands in a message for what is known only at run time. */
    private static final String UNKNOWN = "?";

    private static final char ARGUMENT_TAG = 1;
    private static final char CONSTANT_TAG = 2;

    private Messages() {}

    static Datum constant(String text) {
        return new Captured(text.intern(), "a string");
    }

    static Refusal notConstant() {
        return new Refusal("a string that depends on data", "Use such a string only as an exception's message");
    }

    static Datum concatenate(InvokeDynamicInsnNode site, List<Datum> arguments) {
        Type[] types = Type.getArgumentTypes(site.desc);
        String recipe = site.bsmArgs.length > 0
                ? (String) site.bsmArgs[0]
                : String.valueOf(ARGUMENT_TAG).repeat(types.length);
        StringBuilder text = new StringBuilder();
        boolean whole = true;
        for (int i = 0, argument = 0, constant = 1; i < recipe.length(); i++) {
            switch (recipe.charAt(i)) {
                case ARGUMENT_TAG -> {
                    Datum datum = arguments.get(argument);
                    String known = exact(datum, types[argument++]);
                    whole &= known != null;
                    text.append(known != null ? known : template(datum));
                }
                case CONSTANT_TAG -> text.append(site.bsmArgs[constant++]);
                default -> text.append(recipe.charAt(i));
            }
        }
        return whole ? constant(text.toString()) : new Text(text.toString());
    }

    /** Stands for an exception's constructor, of which only the message matters. */
    static void initialize(List<Datum> arguments, JvmState state) {
        if (arguments.getFirst() instanceof Datum.Local exception && arguments.size() > 1) {
            Datum message = arguments.get(1);
            if (message instanceof Text || (message instanceof Captured text && text.object() instanceof String)) {
                state.heap.set(exception.id(), 0, message);
            }
        }
    }

    /** Such as "IllegalStateException: J = ? is not positive". */
    static String ofException(Datum thrown, JvmState state) {
        String type = ClassFiles.shortName(References.classOf(thrown, state));
        Datum message = thrown instanceof Datum.Local local ? state.heap.get(local).slots[0] : Datum.Special.NULL;
        return message == Datum.Special.NULL ? type : type + ": " + template(message);
    }

    /** A method of String, or any toString of the JDK. Returns null for one that physics cannot use. */
    static @Nullable Datum stringMethod(Execution execution, String name, String descriptor, List<Datum> arguments) {
        Datum first = arguments.getFirst();
        return switch (name) {
            case "hashCode" -> withString(execution, first, text -> Scalar.ofInt(text.hashCode()));
            case "length" -> withString(execution, first, text -> Scalar.ofInt(text.length()));
            case "isEmpty" -> withString(execution, first, text -> Scalar.ofBoolean(text.isEmpty()));
            case "equals" ->
                withString(
                        execution,
                        first,
                        text -> execution.selects.map(arguments.get(1), other -> {
                            if (other instanceof Text) {
                                throw notConstant();
                            }
                            return Scalar.ofBoolean(
                                    other instanceof Captured captured && text.equals(captured.object()));
                        }));
            case "format", "formatted" -> new Text(template(arguments.get(arguments.size() - 2)));
            case "valueOf", "toString" -> {
                Type[] types = Type.getArgumentTypes(descriptor);
                String known =
                        arguments.size() == 1 ? exact(first, types.length == 1 ? types[0] : Type.VOID_TYPE) : null;
                yield known != null ? constant(known) : new Text(template(first));
            }
            default -> null;
        };
    }

    private static Datum withString(Execution execution, Datum string, Function<String, Datum> function) {
        return execution.selects.map(string, option -> {
            if (option instanceof Captured captured && captured.object() instanceof String text) {
                return function.apply(text);
            }
            throw notConstant();
        });
    }

    /** The text of a value, if it is certain without running any of the user's code. */
    private static @Nullable String exact(Datum datum, Type type) {
        if (datum instanceof Scalar && datum.value() instanceof Value.Constant number) {
            return switch (type.getSort()) {
                case Type.DOUBLE -> Double.toString(number.asDouble());
                case Type.FLOAT -> Float.toString((float) number.asDouble());
                case Type.BOOLEAN -> Boolean.toString(number.bits() != 0);
                case Type.CHAR -> Character.toString((char) number.bits());
                default -> Long.toString(number.bits());
            };
        }
        return datum instanceof Captured captured && captured.object() instanceof String text ? text : null;
    }

    private static String template(Datum datum) {
        return switch (datum) {
            case Text text -> text.template();
            case Captured captured when captured.object() instanceof String text -> text;
            case Captured captured when captured.object() instanceof Enum<?> constant -> constant.name();
            default -> UNKNOWN;
        };
    }
}
