package dev.jceed.internal.physics;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A part of the record of parameters, and where it lies among the slots. A node is equal only to itself. */
abstract sealed class ParameterNode {
    final Class<?> type;
    /** The name by which the user sets it, such as "inner.table[2]". The whole record's is empty. */
    final String name;

    final int offset;

    private ParameterNode(Class<?> type, String name, int offset) {
        this.type = type;
        this.name = name;
        this.offset = offset;
    }

    /** A double, an int, a boolean, or an enum, which is stored as its ordinal. */
    static final class Single extends ParameterNode {
        Single(Class<?> type, String name, int offset) {
            super(type, name, offset);
        }
    }

    /** An array. */
    static final class Sequence extends ParameterNode {
        final int length;

        /** Null for a row: an array of singles, which may be long, and so gets a node only when one is asked for. */
        private final @Nullable List<ParameterNode> elements;

        Sequence(Class<?> type, String name, int offset, int length, @Nullable List<ParameterNode> elements) {
            super(type, name, offset);
            this.length = length;
            this.elements = elements;
        }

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
    static final class Group extends ParameterNode {
        final List<Component> components;
        final Function<Object[], Object> constructor;

        Group(Class<?> type, String name, int offset, List<Component> components, Function<Object[], Object> make) {
            super(type, name, offset);
            this.components = List.copyOf(components);
            this.constructor = make;
        }

        ParameterNode component(String componentName) {
            return components.stream()
                    .filter(component -> component.name().equals(componentName))
                    .findFirst()
                    .orElseThrow()
                    .node();
        }
    }
}
