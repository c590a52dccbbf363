package dev.jceed.internal.cpu;

import dev.jceed.internal.backend.Composition;
import dev.jceed.internal.backend.Failure;
import dev.jceed.internal.backend.Storage;
import dev.jceed.internal.lifetime.Pin;
import java.util.List;

/** Applies the parts one after the other. A part that fails does not stop the rest, so no output is left stale. */
final class HostComposition implements Composition {
    private final List<HostOperator> parts;
    private final Pin pin = new Pin();

    HostComposition(List<HostOperator> parts) {
        this.parts = parts;
    }

    @Override
    public String schedule() {
        return "in order";
    }

    @Override
    public void apply(Storage[][] vectors, boolean[][] keeps) {
        for (Storage[] ofPart : vectors) {
            HostStorage.pinLoans(pin, ofPart);
        }
        pin.run(() -> {
            Failure first = null;
            for (int i = 0; i < vectors.length; i++) {
                first = Failure.first(first, parts.get(i).run(vectors[i], keeps[i]));
            }
            if (first != null) {
                throw first.report();
            }
        });
    }
}
