package dev.jceed.internal.cpu;

import dev.jceed.internal.backend.Command;
import dev.jceed.internal.backend.Composition;
import dev.jceed.internal.backend.Storage;
import java.util.List;
import java.util.stream.IntStream;

/** Makes a command of each part, so that a failure reaches only the outputs that depend on the part that failed. */
final class HostComposition extends Composition {
    private final List<HostOperator> parts;

    HostComposition(HostQueue queue, List<HostOperator> parts) {
        super(queue);
        this.parts = parts;
    }

    @Override
    protected List<Command> commands(Storage[][] vectors, boolean[][] keeps) {
        return IntStream.range(0, parts.size())
                .mapToObj(i -> parts.get(i).command(vectors[i], keeps[i]))
                .toList();
    }
}
