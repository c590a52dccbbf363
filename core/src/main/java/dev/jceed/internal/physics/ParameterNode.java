package dev.jceed.internal.physics;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A part of the record of parameters, and where it lies among the slots. No two parts have the same name. */
sealed interface ParameterNode {
    Class<?> type();

    /** The name by which the user sets it, such as "inner.table[2]". The whole record's is empty. */
    String name();

    int offset();

    /** A double, an int, a boolean, or an enum, which is stored as its ordinal. */
    record Single(Class<?> type, String name, int offset) implements ParameterNode {}

    /**
     * An array.
     *
     * @param elements null for a row: an array of singles, which may be long, and so gets a node only on request
     */
    record Sequence(
            Class<?> type,
            String name,
            int offset,
            int length,
            @Nullable List<ParameterNode> elements) implements ParameterNode {
        /** Whether each element takes one slot. */
        boolean isRow() {
            return elements == null;
        }

        ParameterNode element(int index) {
            return elements != null
                    ? elements.get(index)
                    : new Single(type.getComponentType(), name + "[" + index + "]", offset + index);
        }
    }

    record Component(String name, Reflection.Getter getter, ParameterNode node) {}

    /** A record. */
    record Group(Class<?> type, String name, int offset, List<Component> components, Function<Object[], Object> make)
            implements ParameterNode {
        ParameterNode component(String componentName) {
            return components.stream()
                    .filter(component -> component.name().equals(componentName))
                    .findFirst()
                    .orElseThrow()
                    .node();
        }
    }
}
