package dev.jceed.internal.physics;

import java.util.List;
import java.util.function.Function;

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

    /** An array of some length. */
    abstract static sealed class Sequence extends ParameterNode {
        private Sequence(Class<?> type, String name, int offset) {
            super(type, name, offset);
        }

        abstract int length();

        abstract ParameterNode element(int index);
    }

    /** An array of singles, one slot each. It may be long, so its elements have no nodes until they are asked for. */
    static final class Row extends Sequence {
        private final int length;

        Row(Class<?> type, String name, int offset, int length) {
            super(type, name, offset);
            this.length = length;
        }

        @Override
        int length() {
            return length;
        }

        @Override
        ParameterNode element(int index) {
            return new Single(type.getComponentType(), name + "[" + index + "]", offset + index);
        }
    }

    /** An array of records or of arrays. */
    static final class Nested extends Sequence {
        private final List<ParameterNode> elements;

        Nested(Class<?> type, String name, int offset, List<ParameterNode> elements) {
            super(type, name, offset);
            this.elements = List.copyOf(elements);
        }

        @Override
        int length() {
            return elements.size();
        }

        @Override
        ParameterNode element(int index) {
            return elements.get(index);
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
