package dev.jceed.internal.fem.ranks;

import java.util.List;

/** What one rank has sent: its exchanges with neighbours, their messages and bytes, and its reductions and theirs. */
public record Traffic(long exchanges, long messages, long bytes, long reductions, long reducedBytes) {
    public static final Traffic NONE = new Traffic(0, 0, 0, 0, 0);

    /** This process's, since it started. */
    public static Traffic soFar() {
        return World.get() instanceof MpiCommunicator ranks ? ranks.traffic() : NONE;
    }

    public Traffic since(Traffic before) {
        return new Traffic(
                exchanges - before.exchanges,
                messages - before.messages,
                bytes - before.bytes,
                reductions - before.reductions,
                reducedBytes - before.reducedBytes);
    }

    Traffic withExchange(List<Communicator.Message> sends) {
        long sent = 0;
        for (Communicator.Message message : sends) {
            sent += message.bytes().byteSize();
        }
        return new Traffic(exchanges + 1, messages + sends.size(), bytes + sent, reductions, reducedBytes);
    }

    Traffic withReduction(int values) {
        return new Traffic(exchanges, messages, bytes, reductions + 1, reducedBytes + (long) Double.BYTES * values);
    }
}
