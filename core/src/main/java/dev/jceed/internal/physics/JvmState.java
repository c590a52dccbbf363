package dev.jceed.internal.physics;

import static dev.jceed.internal.physics.Datum.Special.NONE;

import dev.jceed.internal.ir.Value;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.UnaryOperator;

/** One method's local variables and operand stack, and the heap, on one path. A double or a long takes two slots. */
final class JvmState {
    /** The local variables, then the stack. Whatever lies above the stack is NONE. */
    final Datum[] slots;

    Heap heap;
    private final int locals;
    /** A caller may refer to any object before this one, and to none from it on. */
    private final int firstOwnId;

    private int top;

    JvmState(int locals, int stack, Heap heap, int firstOwnId) {
        this.slots = new Datum[locals + stack];
        this.locals = locals;
        this.heap = heap;
        this.firstOwnId = firstOwnId;
        top = locals;
        Arrays.fill(slots, NONE);
    }

    JvmState copy() {
        JvmState copy = new JvmState(locals, slots.length - locals, heap.copy(), firstOwnId);
        System.arraycopy(slots, 0, copy.slots, 0, top);
        copy.top = top;
        return copy;
    }

    /** What is left when the method returns: the heap, and the result in slot 0. */
    JvmState returning(Datum result) {
        JvmState returned = new JvmState(1, 0, heap, firstOwnId);
        returned.slots[0] = result;
        return returned;
    }

    void push(Datum datum) {
        slots[top++] = datum;
    }

    /** Pushes a value of 0, 1 or 2 slots. */
    void push(Datum datum, int size) {
        if (size > 0) {
            slots[top] = datum;
            top += size;
        }
    }

    Datum pop() {
        return pop(1);
    }

    /** Pops a value of 0, 1 or 2 slots. */
    Datum pop(int size) {
        top -= size;
        Datum datum = size > 0 ? slots[top] : NONE;
        Arrays.fill(slots, top, top + size, NONE);
        return datum;
    }

    /** Copies the top {@code count} slots to below the {@code skipped} slots under them, as the dup instructions do. */
    void duplicate(int count, int skipped) {
        int bottom = top - count - skipped;
        System.arraycopy(slots, bottom, slots, bottom + count, count + skipped);
        System.arraycopy(slots, top, slots, bottom, count);
        top += count;
    }

    void forgetAllBut(BitSet liveLocals) {
        for (int i = liveLocals.nextClearBit(0); i < locals; i = liveLocals.nextClearBit(i + 1)) {
            slots[i] = NONE;
        }
    }

    void collectGarbage() {
        heap.collect(slots, firstOwnId);
    }

    /** Replaces every IR value in the frame and the heap. */
    void replace(UnaryOperator<Value> change) {
        Arrays.setAll(slots, i -> slots[i].replace(change));
        heap.ids().forEach(id -> replaceIn(id, change));
    }

    void replaceIn(int id, UnaryOperator<Value> change) {
        Datum[] old = heap.get(id).slots;
        for (int i = 0; i < old.length; i++) {
            Datum changed = old[i].replace(change);
            if (!changed.equals(old[i])) {
                heap.set(id, i, changed);
            }
        }
    }
}
