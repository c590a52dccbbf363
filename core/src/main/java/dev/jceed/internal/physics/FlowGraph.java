package dev.jceed.internal.physics;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * A method's blocks, nested by dominance so that jumps become structure again.
 *
 * <p>Each block belongs to its immediate dominator. A block that leaves a loop belongs to that loop's header instead,
 * and runs once, after the loop. The exception is a block that only throws: it runs on the spot.
 */
final class FlowGraph {
    private final Bytecode code;
    private final TreeMap<Integer, BasicBlock> byStart = new TreeMap<>();
    private final List<BasicBlock> order = new ArrayList<>();

    FlowGraph(Bytecode code) {
        this.code = code;
        split();
        sort();
        markReturns();
        nest(dominators());
        findLiveLocals();
    }

    /** The block that starts at an instruction. */
    BasicBlock at(int instruction) {
        return Objects.requireNonNull(byStart.get(instruction));
    }

    private void split() {
        byStart.put(0, new BasicBlock(0));
        for (int i = 0; i < code.length(); i++) {
            if (code.transfersControl(i)) {
                code.successors(i).forEach(target -> byStart.computeIfAbsent(target, BasicBlock::new));
                byStart.computeIfAbsent(i + 1, BasicBlock::new);
            }
        }
        for (BasicBlock block : byStart.headMap(code.length()).values()) {
            block.end = Objects.requireNonNullElse(byStart.higherKey(block.start), code.length());
            code.successors(block.end - 1).stream().distinct().forEach(next -> block.successors.add(at(next)));
        }
    }

    /** Reverse postorder, which follows the source where it can. */
    private void sort() {
        BitSet seen = new BitSet();
        Deque<BasicBlock> path = new ArrayDeque<>(List.of(at(0)));
        seen.set(0);
        while (!path.isEmpty()) {
            BasicBlock next = path.getLast().successors.stream()
                    .filter(block -> !seen.get(block.start))
                    .reduce((a, b) -> a.start > b.start ? a : b)
                    .orElse(null);
            if (next == null) {
                order.addFirst(path.removeLast());
            } else {
                seen.set(next.start);
                path.addLast(next);
            }
        }
        for (int i = 0; i < order.size(); i++) {
            BasicBlock block = order.get(i);
            block.index = i;
            block.successors.forEach(successor -> successor.predecessors.add(block));
        }
    }

    private void markReturns() {
        BitSet returning = new BitSet();
        order.stream().filter(b -> code.isReturn(b.end - 1)).forEach(b -> markBackwards(b, returning));
        order.forEach(block -> block.canReturn = returning.get(block.index));
    }

    private static void markBackwards(BasicBlock from, BitSet marked) {
        Deque<BasicBlock> pending = new ArrayDeque<>(List.of(from));
        while (!pending.isEmpty()) {
            BasicBlock block = pending.remove();
            if (!marked.get(block.index)) {
                marked.set(block.index);
                pending.addAll(block.predecessors);
            }
        }
    }

    /** One pass over the forward edges is enough, because every loop has one entry. */
    private int[] dominators() {
        int[] dominator = new int[order.size()];
        for (BasicBlock block : order.subList(1, order.size())) {
            int common = -1;
            for (BasicBlock predecessor : block.predecessors) {
                int other = predecessor.index;
                if (other < block.index) {
                    common = common < 0 ? other : common;
                    while (common != other) {
                        if (common > other) {
                            common = dominator[common];
                        } else {
                            other = dominator[other];
                        }
                    }
                }
            }
            dominator[block.index] = common;
        }
        return dominator;
    }

    private void nest(int[] dominator) {
        // An outer loop's header comes before an inner one's.
        TreeMap<Integer, BitSet> loops = new TreeMap<>();
        for (BasicBlock header : order) {
            BitSet members = new BitSet();
            members.set(header.index);
            for (BasicBlock source : header.predecessors) {
                if (source.index >= header.index) {
                    header.isLoopHeader = true;
                    markBackwards(source, members);
                    loops.put(header.index, members);
                }
            }
            if (members.nextSetBit(0) < header.index) {
                throw new Refusal("a loop with two entries", "Compile the physics with javac");
            }
        }
        for (BasicBlock block : order.subList(1, order.size())) {
            BasicBlock parent = order.get(dominator[block.index]);
            boolean oneWayIn = block.predecessors.stream()
                            .filter(p -> p.index < block.index)
                            .count()
                    == 1;
            BasicBlock left = loops.entrySet().stream()
                    .filter(loop -> loop.getValue().get(parent.index)
                            && !loop.getValue().get(block.index))
                    .map(loop -> order.get(loop.getKey()))
                    .findFirst()
                    .orElse(null);
            if (oneWayIn && (left == null || throwsAtOnce(block))) {
                block.enteredFrom = parent;
            } else {
                (left == null ? parent.joins : left.afterLoop).add(block);
            }
        }
    }

    /** Whether every path from a block ends in a throw. One that leads on to an endless loop does not count. */
    boolean throwsAtOnce(BasicBlock block) {
        if (block.canReturn) {
            return false;
        }
        BitSet ahead = new BitSet();
        ahead.set(block.index);
        for (int i = block.index; i >= 0; i = ahead.nextSetBit(i + 1)) {
            for (BasicBlock successor : order.get(i).successors) {
                if (successor.index < block.index) {
                    return false;
                }
                ahead.set(successor.index);
            }
        }
        return ahead.stream().anyMatch(i -> order.get(i).successors.isEmpty());
    }

    private void findLiveLocals() {
        boolean changed = true;
        while (changed) {
            changed = false;
            for (BasicBlock block : order.reversed()) {
                BitSet live = new BitSet();
                block.successors.forEach(successor -> live.or(successor.liveLocals));
                for (int i = block.end - 1; i >= block.start; i--) {
                    AbstractInsnNode instruction = code.instruction(i);
                    if (instruction instanceof VarInsnNode access) {
                        live.set(access.var, access.getOpcode() < Opcodes.ISTORE);
                    } else if (instruction instanceof IincInsnNode increment) {
                        live.set(increment.var);
                    }
                }
                changed |= !live.equals(block.liveLocals);
                block.liveLocals.or(live);
            }
        }
    }
}
