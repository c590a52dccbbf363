package dev.jceed.internal.cpu;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.jceed.internal.model.ElementMap;
import dev.jceed.internal.model.TensorBasis;
import dev.jceed.internal.plan.Mode;
import dev.jceed.internal.plan.Port;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Takes one field of one element between a vector and the quadrature points, where it is {@code [slot][point]}. */
final class ReferenceField {
    private final Port port;
    private final int vector;
    private final ElementMap map;
    private final @Nullable TensorProduct product;
    private final double[] nodes;

    ReferenceField(Port port, int vector, ElementMap map) {
        this.port = port;
        this.vector = vector;
        this.map = map;
        TensorBasis basis = port.basis();
        product = basis == null ? null : new TensorProduct(basis);
        nodes = new double[map.nodes()];
    }

    Port port() {
        return port;
    }

    /** The place of the field's vector among those of an apply. */
    int vector() {
        return vector;
    }

    void gather(MemorySegment source, long element, double[][] atPoints) {
        for (int slot = 0; slot < port.size(); slot++) {
            double[] gathered = product == null ? atPoints[slot] : nodes;
            for (int node = 0; node < nodes.length; node++) {
                gathered[node] = source.getAtIndex(JAVA_DOUBLE, map.position(element, node, component(slot)));
            }
            if (product != null) {
                Arrays.fill(atPoints[slot], 0);
                product.toPoints(direction(slot), nodes, atPoints[slot]);
            }
        }
    }

    void scatter(double[][] atPoints, long element, MemorySegment target) {
        for (int slot = 0; slot < port.size(); slot++) {
            double[] scattered = product == null ? atPoints[slot] : nodes;
            if (product != null) {
                Arrays.fill(nodes, 0);
                product.toNodes(direction(slot), atPoints[slot], nodes);
            }
            for (int node = 0; node < nodes.length; node++) {
                long position = map.position(element, node, component(slot));
                target.setAtIndex(JAVA_DOUBLE, position, target.getAtIndex(JAVA_DOUBLE, position) + scattered[node]);
            }
        }
    }

    private int component(int slot) {
        return slot % map.components();
    }

    private int direction(int slot) {
        return port.mode() == Mode.GRAD ? slot / map.components() : TensorProduct.VALUE;
    }
}
