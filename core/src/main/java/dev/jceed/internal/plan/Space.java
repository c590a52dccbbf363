package dev.jceed.internal.plan;

import dev.jceed.internal.model.ElementMap;
import dev.jceed.internal.model.TensorBasis;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Fields that go through one vector, restriction and basis in one direction, and so share a gather or a scatter.
 *
 * @param index the space's place in its plan
 * @param slot the place of its vector among those of an apply
 */
public record Space(
        int index,
        int slot,
        boolean output,
        ElementMap map,
        @Nullable TensorBasis basis,
        List<Port> ports) {
    public boolean has(Mode mode) {
        return ports.stream().anyMatch(port -> port.mode() == mode);
    }

    public int components() {
        return map.components();
    }
}
