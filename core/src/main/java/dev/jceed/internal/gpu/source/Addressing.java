package dev.jceed.internal.gpu.source;

import dev.jceed.internal.model.ElementMap;
import dev.jceed.internal.plan.Space;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Writes the restrictions: the expressions that reach a node's entry of a vector, for the element {@code e}. */
final class Addressing {
    private final Signature signature;
    private final Function<ElementMap, String> nodeCount;
    private final List<ElementMap> maps = new ArrayList<>();
    private final Map<String, String> pointers = new LinkedHashMap<>();

    /** {@code nodeCount} gives the expression for the nodes of one element. */
    Addressing(Signature signature, Function<ElementMap, String> nodeCount) {
        this.signature = signature;
        this.nodeCount = nodeCount;
    }

    String load(Space space, Node node, String component) {
        return entry(space, node, component);
    }

    /** As {@link #load}, for an entry that only this thread reads, and once. */
    String loadOnce(Space space, Node node, String component) {
        String entry = entry(space, node, component);
        return space.map() instanceof ElementMap.PointData ? "jceed_load_once(&" + entry + ")" : entry;
    }

    /** The statement that sums a value into the vector, or stores it there. */
    String write(Space space, Node node, String component, String value) {
        String mode = signature.use("int", "mode" + space.slot(), new Argument.Writing(space.slot()));
        String function = space.map() instanceof ElementMap.Offsets ? "add" : "put";
        return Code.fill("$(&$, $, $);", function, entry(space, node, component), value, mode);
    }

    /** The start of the element's point data. */
    String pointData(Space space) {
        String type = space.output() ? "double*" : "const double*";
        String start = Code.fill("$ + e * $ * $", vector(space), space.components(), nodeCount.apply(space.map()));
        return pointer(type, "data" + space.index(), start);
    }

    /** Declares the pointers that the expressions so far have used. */
    void declarePointers(Code code) {
        pointers.values().forEach(code::line);
    }

    private String entry(Space space, Node node, String component) {
        ElementMap map = space.map();
        String count = nodeCount.apply(map);
        int id = identify(map);
        return switch (map) {
            case ElementMap.PointData _ -> node.in(pointData(space), Code.fill("$ * $ + ", component, count));
            case ElementMap.Offsets offsets -> {
                String table = signature.use("const int* __restrict__", "offsets" + id, new Argument.Offsets(offsets));
                String position = node.in(pointer("const int*", "nodes" + id, table + " + e * " + count), "");
                if (map.components() > 1) {
                    Argument stride = new Argument.Fixed(offsets.componentStride());
                    position += " + " + component + " * " + signature.use("int", "component_stride" + id, stride);
                }
                yield vector(space) + "[" + position + "]";
            }
            case ElementMap.Strided strided ->
                Code.fill(
                        "$[e * $ + $ * $ + ($) * $]",
                        vector(space),
                        signature.number("element_stride" + space.index(), strided.elementStride()),
                        component,
                        signature.number("component_stride_of" + space.index(), strided.componentStride()),
                        node,
                        signature.number("node_stride" + space.index(), strided.nodeStride()));
        };
    }

    /** Numbers the tables of offsets, so that spaces with the same one share its loads. */
    private int identify(ElementMap map) {
        if (map instanceof ElementMap.Offsets && !maps.contains(map)) {
            maps.add(map);
        }
        return maps.indexOf(map);
    }

    private String vector(Space space) {
        String type = space.output() ? "double*" : "const double* __restrict__";
        return signature.use(type, "vector" + space.slot(), new Argument.Vector(space.slot()));
    }

    private String pointer(String type, String name, String value) {
        pointers.putIfAbsent(name, Code.fill("$ $ = $;", type, name, value));
        return name;
    }
}
