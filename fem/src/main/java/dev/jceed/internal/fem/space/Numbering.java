package dev.jceed.internal.fem.space;

import static java.util.Objects.requireNonNull;

import dev.jceed.Restriction;
import dev.jceed.internal.fem.mesh.CellBlock;
import dev.jceed.internal.fem.mesh.EntitySet;
import dev.jceed.internal.fem.mesh.MeshData;
import dev.jceed.internal.fem.mesh.PartitionInterface;
import dev.jceed.internal.fem.mesh.Shape;
import dev.jceed.internal.fem.ranks.SharedEntries;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The nodes of each cell, for one degree on one mesh. It is immutable, and the arrays that it gives out are shared. */
public final class Numbering {
    private record Layout(Shape shape, Patch.Extent extent, int components) {}

    private final MeshData mesh;
    private final int[] order;
    private final List<Element> elements;

    /** As {@code [block][cell * nodes + node]}, with the cells in the mesh's order. */
    private final int[][] tables;

    private final int nodeCount;
    private final Numbering geometry;
    private final @Nullable SharedEntries sharing;
    private final long totalNodes;

    /** Operators that are given the same restriction object share its table on the device. */
    private final Map<Layout, Restriction> wholeBlocks = new ConcurrentHashMap<>();

    /** The mesh's own nodes. */
    public Numbering(MeshData mesh) {
        this.mesh = mesh;
        order = CellOrder.of(mesh);
        elements = elements(mesh, mesh.order());
        tables = mesh.blocks().stream().map(CellBlock::nodes).toArray(int[][]::new);
        nodeCount = mesh.nodeCount();
        geometry = this;
        sharing = null;
        totalNodes = 0;
    }

    /** Numbers nodes as a walk through the cells in {@link #order} meets them. */
    private Numbering(Numbering geometry, int degree) {
        this.geometry = geometry;
        mesh = geometry.mesh;
        order = geometry.order;
        elements = elements(mesh, degree);
        SharedNodes shared = new SharedNodes(mesh, elements);
        tables = shared.labels;
        int[] numbers = new int[shared.count()];
        Arrays.fill(numbers, -1);
        int next = 0;
        for (int cell : order) {
            int[] table = table(cell);
            for (int at = start(cell), end = at + elementOf(cell).nodeCount(); at < end; at++) {
                if (numbers[table[at]] < 0) {
                    numbers[table[at]] = next++;
                }
                table[at] = numbers[table[at]];
            }
        }
        nodeCount = next;
        sharing = mesh.ranks().isAlone() ? SharedEntries.alone(nodeCount) : findSharing();
        totalNodes = sharing.totalCount();
    }

    private SharedEntries findSharing() {
        List<PartitionInterface.Nodes> nodes = IntStream.range(0, tables.length)
                .mapToObj(b -> new PartitionInterface.Nodes(
                        tables[b], elements.get(b).nodeCount(), elements.get(b)::shareOnFacet))
                .toList();
        return PartitionInterface.find(mesh, nodeCount, nodes).sharing();
    }

    /** The nodes that other ranks have too. This is not available on the {@link #geometry}. */
    public SharedEntries sharing() {
        return requireNonNull(sharing);
    }

    /** The global number of nodes. This is not available on the {@link #geometry}. */
    public long totalNodes() {
        return totalNodes;
    }

    /** The values at each node of a field that is {@code [node][component]}. With no nodes, 1 does as well as any. */
    int componentsOf(double[] field) {
        return nodeCount == 0 ? 1 : field.length / nodeCount;
    }

    private static List<Element> elements(MeshData mesh, int degree) {
        return mesh.blocks().stream()
                .map(block -> new Element(block.shape(), degree))
                .toList();
    }

    public Numbering withDegree(int degree) {
        return new Numbering(geometry, degree);
    }

    public MeshData mesh() {
        return mesh;
    }

    public Numbering geometry() {
        return geometry;
    }

    public int degree() {
        return elements.getFirst().degree();
    }

    public int nodeCount() {
        return nodeCount;
    }

    /** The cells, in the order in which operators take them. */
    public int[] order() {
        return order;
    }

    /** The element on a shape of the cells or of their facets. */
    public Element element(Shape shape) {
        return elements.stream()
                .filter(element -> element.shape() == shape)
                .findFirst()
                .orElseGet(() -> new Element(shape, degree()));
    }

    public Element elementOf(int cell) {
        return elements.get(blockOf(cell));
    }

    private int blockOf(int cell) {
        return cell < mesh.blocks().getLast().firstCell() ? 0 : tables.length - 1;
    }

    /** The array in which a cell's nodes stand, from {@link #start} on. */
    public int[] table(int cell) {
        return tables[blockOf(cell)];
    }

    public int start(int cell) {
        return (cell - mesh.blockOf(cell).firstCell()) * elementOf(cell).nodeCount();
    }

    /** A copy of the numbers of a cell's nodes. */
    public int[] nodesOf(int cell) {
        int start = start(cell);
        return Arrays.copyOfRange(table(cell), start, start + elementOf(cell).nodeCount());
    }

    /** The nodes on the members of all ranks and on their boundaries, ascending. */
    public int[] nodesOn(EntitySet members) {
        int dimension = members.dimension();
        int[][][] locals = elements.stream()
                .map(element -> IntStream.range(0, element.shape().entityCount(dimension))
                        .mapToObj(local -> element.nodesOn(dimension, local))
                        .toArray(int[][]::new))
                .toArray(int[][][]::new);
        BitSet found = new BitSet(nodeCount);
        for (int member = 0; member < members.size(); member++) {
            int cell = members.cell(member);
            int[] table = table(cell);
            int start = start(cell);
            for (int node : locals[blockOf(cell)][members.local(member)]) {
                found.set(table[start + node]);
            }
        }
        return sharing().unite(found).stream().toArray();
    }

    /** Where each node lies, as {@code [node][direction]}, in a new array. */
    public double[] coordinates() {
        return tabulate(
                patch -> Sampler.ofPositions(this, patch, element(patch.shape()).nodeRule()), mesh.dimension());
    }

    /**
     * Returns sampled values as {@code [node][width]}. Components that the samplers lack are 0.
     *
     * @param samplers gives for each patch of cells a sampler with one point for each node
     */
    public double[] tabulate(Function<Patch, Sampler> samplers, int width) {
        double[] result = new double[MeshData.length((long) nodeCount * width)];
        for (Patch patch : Patch.ofCells(this)) {
            Sampler sampler = samplers.apply(patch);
            for (int element = 0; element < patch.size(); element++) {
                double[] sampled = sampler.values(element);
                int[] nodes = nodesOf(patch.cell(element));
                int components = sampled.length / nodes.length;
                for (int node = 0; node < nodes.length; node++) {
                    System.arraycopy(sampled, node * components, result, nodes[node] * width, components);
                }
            }
        }
        return result;
    }

    /** The restriction to a patch of a vector that is {@code [node][component]}. */
    public Restriction restriction(Patch patch, int components) {
        return patch.extent() != Patch.Extent.SOME
                ? wholeBlocks.computeIfAbsent(
                        new Layout(patch.shape(), patch.extent(), components), _ -> gather(patch, components))
                : gather(patch, components);
    }

    private Restriction gather(Patch patch, int components) {
        return Restriction.interleaved(element(patch.shape()).nodeCount(), components, nodeCount, patch.nodes(this));
    }
}
