package dev.jceed.internal.physics;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** One method's instructions, numbered from zero, with their lines. Any thread may share it. */
final class Bytecode {
    final Class<?> owner;
    final MethodNode method;
    private final String file;
    private final List<AbstractInsnNode> instructions = new ArrayList<>();
    private final List<Integer> lines = new ArrayList<>();
    private final Map<LabelNode, Integer> labels = new HashMap<>();
    private @Nullable FlowGraph graph;

    Bytecode(Class<?> owner, String file, MethodNode method) {
        this.owner = owner;
        this.file = file;
        this.method = method;
        int line = 0;
        for (AbstractInsnNode node : method.instructions) {
            if (node instanceof LabelNode label) {
                labels.put(label, instructions.size());
            } else if (node instanceof LineNumberNode number) {
                line = number.line;
            } else if (node.getOpcode() >= 0) {
                instructions.add(node);
                lines.add(line);
            }
        }
    }

    int length() {
        return instructions.size();
    }

    AbstractInsnNode instruction(int index) {
        return instructions.get(index);
    }

    int position(LabelNode label) {
        return Objects.requireNonNull(labels.get(label));
    }

    boolean has(int accessFlag) {
        return (method.access & accessFlag) != 0;
    }

    /** Such as "Math.floorMod". */
    String name() {
        return ClassFiles.shortName(owner) + "." + method.name;
    }

    /** Such as "Solid.java:12". A class compiled with no debugging information gives the method's name. */
    String location(int index) {
        return lines.get(index) == 0 || file.isEmpty() ? name() : file + ":" + lines.get(index);
    }

    int line(int index) {
        return lines.get(index);
    }

    /** The name of an argument, if the class was compiled with the names of its variables. */
    Optional<String> argumentName(int slot) {
        return Stream.ofNullable(method.localVariables)
                .flatMap(List::stream)
                .filter(variable -> variable.index == slot && position(variable.start) == 0)
                .map(variable -> variable.name)
                .findFirst();
    }

    boolean isReturn(int index) {
        int opcode = instruction(index).getOpcode();
        return opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN;
    }

    /** Whether an instruction jumps, switches, returns or throws. */
    boolean transfersControl(int index) {
        int opcode = instruction(index).getOpcode();
        return (opcode >= Opcodes.IFEQ && opcode <= Opcodes.RETURN && opcode != Opcodes.JSR && opcode != Opcodes.RET)
                || opcode == Opcodes.IFNULL
                || opcode == Opcodes.IFNONNULL
                || opcode == Opcodes.ATHROW;
    }

    /** The instructions that can run after one, exceptions aside. */
    List<Integer> successors(int index) {
        return switch (instruction(index)) {
            case JumpInsnNode jump when jump.getOpcode() == Opcodes.GOTO -> List.of(position(jump.label));
            case JumpInsnNode jump -> List.of(index + 1, position(jump.label));
            case TableSwitchInsnNode table -> positions(table.labels, table.dflt);
            case LookupSwitchInsnNode lookup -> positions(lookup.labels, lookup.dflt);
            case AbstractInsnNode other ->
                isReturn(index) || other.getOpcode() == Opcodes.ATHROW ? List.of() : List.of(index + 1);
        };
    }

    /** The instructions that can run from one on, itself included. */
    BitSet reachable(int from) {
        BitSet seen = new BitSet();
        Deque<Integer> pending = new ArrayDeque<>(List.of(from));
        while (!pending.isEmpty()) {
            int index = pending.remove();
            if (!seen.get(index)) {
                seen.set(index);
                pending.addAll(successors(index));
            }
        }
        return seen;
    }

    synchronized FlowGraph graph() {
        if (graph == null) {
            // A handler that only throws again, as those of finally and of record patterns do, leaves a fault a fault.
            for (TryCatchBlockNode handler : method.tryCatchBlocks) {
                int start = position(handler.handler);
                if (reachable(start).stream().anyMatch(this::isReturn)) {
                    throw new Refusal("a catch block", "Test for the case with an if, before it can fail")
                            .at(location(start));
                }
            }
            graph = new FlowGraph(this);
        }
        return graph;
    }

    private List<Integer> positions(List<LabelNode> cases, LabelNode otherwise) {
        return Stream.concat(cases.stream(), Stream.of(otherwise))
                .map(this::position)
                .toList();
    }
}
