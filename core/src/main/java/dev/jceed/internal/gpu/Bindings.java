package dev.jceed.internal.gpu;

import dev.jceed.internal.gpu.source.WriteMode;

/**
 * What one command gives to the kernels of one operator. The arrays are by slot, with the operator's scratch vectors
 * after the slots of its plan.
 *
 * @param overwritten whether the slot is an output that loses its earlier values
 * @param exclusive whether it is overwritten, and no other slot of the command writes its vector
 * @param stored whether it is exclusive and each entry is written once, so that it needs no zeroing and no atomics
 * @param faultBase what the kernels add to their fault codes, so that the parts of a composite can share one word
 */
@SuppressWarnings("ArrayRecordComponent") // never compared, and never changed
record Bindings(
        GpuStorage[] vectors,
        boolean[] overwritten,
        boolean[] exclusive,
        boolean[] stored,
        int faultBase,
        DeviceParameters parameters) {
    WriteMode mode(int slot) {
        if (stored[slot]) {
            return WriteMode.STORE;
        }
        return vectors[slot].isOwnMemory() ? WriteMode.ADD_TO_OWN : WriteMode.ADD_TO_LENT;
    }

    Bindings with(GpuStorage[] otherVectors) {
        return new Bindings(otherVectors, overwritten, exclusive, stored, faultBase, parameters);
    }
}
