package dev.jceed.internal.physics;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A basic block, and its place in the nesting that {@link FlowGraph} recovers. It does not change after that. */
final class BasicBlock {
    /** The range of its instructions in {@link Bytecode}, with the end left out. */
    final int start;

    int end;
    /** The position in an order in which every edge but a loop's back edge goes forward; -1 if it is never reached. */
    int index = -1;

    final List<BasicBlock> successors = new ArrayList<>();
    final List<BasicBlock> predecessors = new ArrayList<>();
    final BitSet liveLocals = new BitSet();
    boolean isLoopHeader;
    boolean canReturn;

    /** The only block that leads here, if this one runs straight from that block's jump. */
    @Nullable
    BasicBlock enteredFrom;

    /** Blocks where this block's branches meet again, in order. */
    final List<BasicBlock> joins = new ArrayList<>();

    /** Of a loop header: the blocks that wait until the loop has ended, in order. */
    final List<BasicBlock> afterLoop = new ArrayList<>();

    BasicBlock(int start) {
        this.start = start;
    }
}
