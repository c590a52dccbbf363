package dev.jceed.internal.physics;

import dev.jceed.internal.ir.Op;
import dev.jceed.internal.ir.ProgramBuilder;
import dev.jceed.internal.ir.Ranges;
import dev.jceed.internal.ir.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Walks a method's blocks in the nesting of its {@link FlowGraph}, and executes the instructions that transfer control. */
record Control(Execution execution, ProgramBuilder builder) {
    private record Case(BasicBlock target, List<Integer> keys) {}

    /** Runs a block and all that belongs to it, and returns the paths that lead elsewhere. */
    Paths run(BasicBlock block, JvmState state) {
        return block.isLoopHeader ? follow(execution.loops.run(block, state), block.afterLoop) : trip(block, state);
    }

    /** As {@link #run}, but takes a loop only once round. */
    Paths trip(BasicBlock block, JvmState state) {
        return follow(block.canReturn ? execute(block, state) : executeThrowing(block, state), block.joins);
    }

    private Paths follow(Paths start, List<BasicBlock> blocks) {
        Paths paths = start;
        for (BasicBlock block : blocks) {
            paths = execution.branches.resume(paths, block.index, state -> run(block, state));
        }
        return paths;
    }

    /** Code that only builds an exception may use any Java at all, since a kernel needs nothing of it but the fault. */
    private Paths executeThrowing(BasicBlock block, JvmState state) {
        Execution.Frame frame = execution.frame();
        ProgramBuilder.Scope scope = builder.open();
        try {
            Paths paths = execute(block, state);
            builder.keep(scope);
            return paths;
        } catch (Refusal refusal) {
            if (refusal.isLimit() || !frame.code.graph().throwsAtOnce(block)) {
                throw refusal;
            }
            builder.discard(scope);
            String thrown = "an exception";
            for (int index : frame.code.reachable(block.start).stream().toArray()) {
                AbstractInsnNode instruction = frame.code.instruction(index);
                if (instruction.getOpcode() == Opcodes.ATHROW) {
                    frame.at = index;
                    break;
                }
                if (instruction.getOpcode() == Opcodes.NEW) {
                    Class<?> type = execution.resolve(((TypeInsnNode) instruction).desc);
                    thrown = Throwable.class.isAssignableFrom(type) ? ClassFiles.shortName(type) : thrown;
                }
            }
            builder.fail(Value.TRUE, execution.fault("throws " + thrown));
            return new Paths();
        }
    }

    private Paths execute(BasicBlock block, JvmState state) {
        Execution.Frame frame = execution.frame();
        try {
            for (int index = block.start; index < block.end; index++) {
                frame.at = index;
                execution.step();
                AbstractInsnNode instruction = frame.code.instruction(index);
                if (frame.code.transfersControl(index)) {
                    return transfer(block, instruction, state);
                }
                execution.instructions.execute(instruction, state);
            }
            return enter(block, block.end, state);
        } catch (Paths.End end) {
            return new Paths();
        } catch (Refusal refusal) {
            throw refusal.at(execution.location());
        }
    }

    private Paths transfer(BasicBlock block, AbstractInsnNode instruction, JvmState state) {
        Bytecode code = execution.frame().code;
        int opcode = instruction.getOpcode();
        if (instruction instanceof JumpInsnNode jump) {
            int target = code.position(jump.label);
            if (opcode == Opcodes.GOTO) {
                return enter(block, target, state);
            }
            // A compiler jumps when the source's condition is false, so this keeps the arms in the source's order.
            Value stay = builder.compute(Op.NOT, Conditions.ofJump(execution, opcode, state));
            return execution.branches.branch(
                    stay, state, next -> enter(block, block.end, next), next -> enter(block, target, next));
        }
        if (instruction instanceof TableSwitchInsnNode || instruction instanceof LookupSwitchInsnNode) {
            return select(block, instruction, state);
        }
        if (opcode == Opcodes.ATHROW) {
            execution.branches.forEachOption(execution.references.nonNull(state.pop()), state, (thrown, inner) -> {
                execution.failIf(Value.TRUE, "throws " + Messages.ofException(thrown, inner));
                return Datum.Special.NONE;
            });
            return new Paths();
        }
        Datum result = state.pop(Type.getReturnType(code.method.desc).getSize());
        return Paths.to(Paths.RETURN, state.returning(result));
    }

    private Paths enter(BasicBlock from, int instruction, JvmState state) {
        return enter(from, execution.frame().code.graph().at(instruction), state);
    }

    private Paths enter(BasicBlock from, BasicBlock to, JvmState state) {
        state.forgetAllBut(to.liveLocals);
        return to.enteredFrom == from ? run(to, state) : Paths.to(to.index, state);
    }

    private Paths select(BasicBlock block, AbstractInsnNode instruction, JvmState state) {
        Bytecode code = execution.frame().code;
        Value key = state.pop().value();
        Ranges.Range range = builder.ranges().of(key);
        List<Integer> targets = code.successors(block.end - 1);
        Map<BasicBlock, List<Integer>> keys = new LinkedHashMap<>();
        long possible = 0;
        for (int i = 0; i < targets.size() - 1; i++) {
            int label = instruction instanceof TableSwitchInsnNode table
                    ? table.min + i
                    : ((LookupSwitchInsnNode) instruction).keys.get(i);
            if (label >= range.low() && label <= range.high()) {
                keys.computeIfAbsent(code.graph().at(targets.get(i)), _ -> new ArrayList<>())
                        .add(label);
                possible++;
            }
        }
        // The last case takes whatever is left. It is the default, unless the labels cover all that the key can be.
        if (possible <= range.high() - range.low()) {
            BasicBlock otherwise = code.graph().at(targets.getLast());
            keys.remove(otherwise);
            keys.put(otherwise, List.of());
        }
        List<Case> cases = new ArrayList<>();
        keys.forEach((target, labels) -> cases.add(new Case(target, labels)));
        return firstMatch(block, key, cases, state);
    }

    private Paths firstMatch(BasicBlock block, Value key, List<Case> cases, JvmState state) {
        Case first = cases.getFirst();
        if (cases.size() == 1) {
            return enter(block, first.target(), state);
        }
        Value matches = Value.FALSE;
        for (int label : first.keys()) {
            matches = builder.compute(Op.OR, matches, builder.compute(Op.EQUAL, key, Value.ofInt(label)));
        }
        return execution.branches.branch(
                matches,
                state,
                next -> enter(block, first.target(), next),
                next -> firstMatch(block, key, cases.subList(1, cases.size()), next));
    }
}
