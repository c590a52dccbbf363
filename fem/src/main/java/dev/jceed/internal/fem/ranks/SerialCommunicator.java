package dev.jceed.internal.fem.ranks;

import java.util.List;

/** A run of one process. */
public enum SerialCommunicator implements Communicator {
    RANK;

    @Override
    public int rank() {
        return 0;
    }

    @Override
    public int size() {
        return 1;
    }

    @Override
    public void reduce(Reduction how, double[] values) {}

    @Override
    public long[] allToAll(long[] values) {
        return values.clone();
    }

    @Override
    public Exchange start(List<Message> sends, List<Message> receives) {
        if (!sends.isEmpty() || !receives.isEmpty()) {
            throw new IllegalArgumentException("a single rank has no peer");
        }
        return () -> {};
    }
}
