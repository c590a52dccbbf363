package dev.jceed.internal.physics;

import dev.jceed.internal.physics.ParameterNode.Component;
import dev.jceed.internal.physics.ParameterNode.Group;
import dev.jceed.internal.physics.ParameterNode.Sequence;
import dev.jceed.internal.physics.ParameterNode.Single;
import java.lang.reflect.Array;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a record of parameters is flattened to slots of type double, depth first in declaration order. A boolean is 0 or
 * 1, and an enum is its ordinal. The default record fixes the length of every array. A layout is immutable.
 */
public final class ParameterLayout {
    private static final Pattern ELEMENT = Pattern.compile("(.+)\\[(\\d{1,9})]");
    private static final int ENTRIES_SHOWN = 8;

    private final Map<String, ParameterNode> nodes = new LinkedHashMap<>();
    private final ParameterNode root;
    private int size;

    ParameterLayout(Record defaults, Reflection access) {
        root = describe(defaults.getClass(), "", defaults, access);
        checkRoundTrip(defaults);
    }

    /** The number of slots. */
    public int size() {
        return size;
    }

    /** Whether {@link #set} knows this name. */
    public boolean has(String name) {
        return find(name) != null;
    }

    /**
     * The slot of one parameter of type double.
     *
     * @throws IllegalArgumentException if the name is unknown, or is that of anything else
     */
    public int slotOfDouble(String name) {
        ParameterNode node = named(name);
        if (node.type() != double.class) {
            throw new IllegalArgumentException("Parameter '" + name + "' has type "
                    + node.type().getSimpleName() + ", not double. " + validNames());
        }
        return node.offset();
    }

    /**
     * Sets one parameter, such as "kappa", "inner.mu", "table" or "table[2]". The record's constructor sees the new
     * values, so its checks hold on every backend.
     *
     * @throws IllegalArgumentException if the name is unknown, the value has the wrong type or length, or the
     *     constructor rejects it. The slots are then unchanged.
     */
    public void set(double[] slots, String name, Object value) {
        double[] changed = slots.clone();
        write(named(name), value, changed);
        Record checked;
        try {
            checked = read(changed);
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(
                    root.type().getSimpleName() + " rejects this value of parameter '" + name + "': " + e.getMessage(),
                    e);
        }
        setAll(slots, checked);
    }

    /**
     * Sets every parameter.
     *
     * @throws IllegalArgumentException if the record is of another type, or holds null or an array of another length.
     *     The slots are then unchanged.
     */
    public void setAll(double[] slots, Record value) {
        double[] changed = new double[size];
        write(root, value, changed);
        System.arraycopy(changed, 0, slots, 0, size);
    }

    /** Makes a new record from the slots. With no parameters, it is a record with no components. */
    public Record read(double[] slots) {
        return (Record) read(root, slots);
    }

    /** The values for a person, as a record prints itself, but with the first entries of each array. */
    public String text(double[] slots) {
        return text(root, slots);
    }

    private String text(ParameterNode node, double[] slots) {
        return switch (node) {
            case Single _ -> read(node, slots).toString();
            case Group group ->
                group.components().stream()
                        .map(component -> component.name() + "=" + text(component.node(), slots))
                        .collect(Collectors.joining(", ", group.type().getSimpleName() + "[", "]"));
            case ParameterNode.Sequence array -> {
                int hidden = array.length() - ENTRIES_SHOWN;
                yield IntStream.range(0, Math.min(array.length(), ENTRIES_SHOWN))
                        .mapToObj(index -> text(array.element(index), slots))
                        .collect(Collectors.joining(", ", "[", hidden > 0 ? ", and " + hidden + " more]" : "]"));
            }
        };
    }

    ParameterNode root() {
        return root;
    }

    private ParameterNode describe(Class<?> type, String name, @Nullable Object value, Reflection access) {
        Class<?> base = type;
        while (base.isArray()) {
            base = base.getComponentType();
        }
        if (!isSingle(base) && !base.isRecord()) {
            throw new Refusal(
                    "parameter '" + name + "' of type " + type.getSimpleName(),
                    "Use a double, an int, a boolean, an enum, a record, or an array of those");
        }
        if (value == null) {
            throw new Refusal("parameter '" + name + "', which is null", "Give it a value in the default record");
        }
        int offset = size;
        ParameterNode node;
        if (isSingle(type)) {
            node = new Single(type, name, size++);
        } else if (type.isRecord()) {
            List<Component> components = new ArrayList<>();
            for (RecordComponent component : type.getRecordComponents()) {
                Reflection.Getter getter = access.getter(component);
                String path = (name.isEmpty() ? "" : name + ".") + component.getName();
                components.add(new Component(
                        component.getName(), getter, describe(component.getType(), path, getter.get(value), access)));
            }
            node = new Group(type, name, offset, components, access.constructor(type));
        } else if (isSingle(type.getComponentType())) {
            node = new Sequence(type, name, offset, Array.getLength(value), null);
            size += Array.getLength(value);
        } else {
            List<ParameterNode> elements = new ArrayList<>();
            for (int i = 0; i < Array.getLength(value); i++) {
                elements.add(describe(type.getComponentType(), name + "[" + i + "]", Array.get(value, i), access));
            }
            node = new Sequence(type, name, offset, elements.size(), elements);
        }
        if (!name.isEmpty()) {
            nodes.put(name, node);
        }
        return node;
    }

    private static boolean isSingle(Class<?> type) {
        return type == double.class || type == int.class || type == boolean.class || type.isEnum();
    }

    /** A kernel sees the slots and the lambda sees a record made from them, so the two must agree. */
    private void checkRoundTrip(Record defaults) {
        double[] given = new double[size];
        double[] rebuilt = new double[size];
        write(root, defaults, given);
        write(root, read(given), rebuilt);
        for (int i = 0; i < size; i++) {
            // Normalising a vector twice may move it by a rounding error.
            if (Math.abs(given[i] - rebuilt[i]) > 8 * Math.ulp(given[i])) {
                throw new Refusal(
                        "the record " + root.type().getSimpleName() + ", which changes when it is rebuilt from its own"
                                + " components",
                        "Move the conversion out of its constructor or accessor, into a static factory");
            }
        }
    }

    private ParameterNode named(String name) {
        ParameterNode node = find(name);
        if (node == null) {
            throw new IllegalArgumentException("No parameter is named '" + name + "'. " + validNames());
        }
        return node;
    }

    private @Nullable ParameterNode find(String name) {
        ParameterNode node = nodes.get(name);
        if (node != null) {
            return node;
        }
        Matcher element = ELEMENT.matcher(name);
        if (element.matches() && nodes.get(element.group(1)) instanceof Sequence row && row.isRow()) {
            int index = Integer.parseInt(element.group(2));
            return index < row.length() ? row.element(index) : null;
        }
        return null;
    }

    private String validNames() {
        if (nodes.isEmpty()) {
            return "This physics has no parameters";
        }
        return nodes.values().stream()
                .filter(node -> !node.name().replace("[0]", "").contains("[")
                        && !node.name().endsWith("]"))
                .map(node -> node instanceof Sequence array && array.length() > 0
                        ? node.name() + ", " + node.name() + "[0.." + (array.length() - 1) + "]"
                        : node.name())
                .collect(Collectors.joining(", ", "The names are ", ""));
    }

    @SuppressWarnings("EnumOrdinal") // slots never outlive the process
    private void write(ParameterNode node, @Nullable Object value, double[] slots) {
        if (node instanceof Single) {
            slots[node.offset()] = switch (value) {
                case Double real when node.type() == double.class -> real;
                case Float real when node.type() == double.class -> real;
                case Integer whole when node.type() == double.class || node.type() == int.class -> whole;
                case Boolean truth when node.type() == boolean.class -> truth ? 1 : 0;
                case Enum<?> constant when node.type().isInstance(constant) -> constant.ordinal();
                case null, default -> throw mismatch(node, value);
            };
        } else if (value == null || !node.type().isInstance(value)) {
            throw mismatch(node, value);
        } else if (node instanceof Group group) {
            group.components().forEach(part -> write(part.node(), part.getter().get(value), slots));
        } else if (node instanceof Sequence array) {
            if (Array.getLength(value) != array.length()) {
                throw new IllegalArgumentException("Parameter '" + node.name() + "' has length " + array.length()
                        + ", not " + Array.getLength(value) + ". The default record fixes every length");
            }
            if (value instanceof double[] reals) {
                System.arraycopy(reals, 0, slots, node.offset(), reals.length);
                return;
            }
            for (int i = 0; i < array.length(); i++) {
                write(array.element(i), Array.get(value, i), slots);
            }
        }
    }

    private IllegalArgumentException mismatch(ParameterNode node, @Nullable Object value) {
        String given = value == null ? "null" : value.getClass().getSimpleName();
        if (node.name().isEmpty() && nodes.isEmpty()) {
            return new IllegalArgumentException("This physics has no parameters, so it cannot take a " + given);
        }
        return new IllegalArgumentException(
                (node.name().isEmpty() ? "The parameters have" : "Parameter '" + node.name() + "' has") + " type "
                        + node.type().getSimpleName() + ", not " + given);
    }

    private static Object read(ParameterNode node, double[] slots) {
        return switch (node) {
            case Single _ when node.type() == double.class -> Double.valueOf(slots[node.offset()]);
            case Single _ when node.type() == int.class -> Integer.valueOf((int) slots[node.offset()]);
            case Single _ when node.type() == boolean.class -> Boolean.valueOf(slots[node.offset()] != 0);
            case Single _ -> node.type().getEnumConstants()[(int) slots[node.offset()]];
            case Group group ->
                group.make()
                        .apply(group.components().stream()
                                .map(component -> read(component.node(), slots))
                                .toArray());
            case Sequence sequence -> {
                Object array = Array.newInstance(node.type().getComponentType(), sequence.length());
                if (array instanceof double[] reals) {
                    System.arraycopy(slots, node.offset(), reals, 0, reals.length);
                } else {
                    for (int i = 0; i < sequence.length(); i++) {
                        Array.set(array, i, read(sequence.element(i), slots));
                    }
                }
                yield array;
            }
        };
    }
}
