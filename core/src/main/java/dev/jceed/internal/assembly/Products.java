package dev.jceed.internal.assembly;

import static java.util.Objects.requireNonNull;

import dev.jceed.internal.model.ChebyshevSeries;
import dev.jceed.internal.model.DenseBasis;
import dev.jceed.internal.model.Matrix;
import dev.jceed.internal.model.Mode;
import dev.jceed.internal.model.ProductBasis;
import dev.jceed.internal.model.ProductBasis.Factor;
import dev.jceed.internal.model.Rule;
import dev.jceed.internal.model.Separable;
import dev.jceed.internal.model.Tabulation;
import dev.jceed.internal.physics.PhysicsBody;
import dev.jceed.internal.plan.FieldSpace;
import dev.jceed.internal.plan.Port;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The products of a block's test and trial functions as a basis, whose "nodes" are pairs of a row and a column. Each of
 * its parts multiplies the sum of some of the physics' coefficients.
 *
 * @param basis null where neither space has one, and the pairs are the points themselves
 * @param parts for each part of the basis, the couplings that it stands for
 */
public record Products(MatrixBlock block, @Nullable Tabulation basis, List<List<Coupling>> parts) {
    /** A table with more entries is refused, since the host builds it whole. */
    private static final long MOST_DENSE_ENTRIES = 1 << 27;

    /** One part of a field, such as one direction of a gradient. */
    record Part(Port port, int part) {}

    /** The coefficient that couples one part of an input to one part of an output. */
    public record Coupling(Part out, Part in) {}

    /** The pairs of each node with itself, for a block whose spaces have the same nodes. */
    public static Products ofDiagonal(MatrixBlock block) {
        if (block.in().basis() == null && block.out().basis() == null) {
            return new Products(block, null, List.of(couplings(block)));
        }
        Separable tensor = tensor(block);
        return tensor == null
                ? dense(block, block.rows(), node -> node, node -> node)
                : separable(block, tensor, nodes1d(block.in(), tensor), node -> node, node -> node);
    }

    /** All pairs. {@link #places} says where each belongs in the element's matrix. */
    public static Products ofAll(MatrixBlock block) {
        Separable tensor = tensor(block);
        if (tensor == null) {
            return dense(
                    block,
                    block.rows() * block.columns(),
                    pair -> pair / block.columns(),
                    pair -> pair % block.columns());
        }
        int columns = nodes1d(block.in(), tensor);
        return separable(
                block, tensor, nodes1d(block.out(), tensor) * columns, pair -> pair / columns, pair -> pair % columns);
    }

    /** The listed pairs, each given as {@code row * columns + column}. */
    public static Products of(MatrixBlock block, int[] pairs) {
        return dense(block, pairs.length, i -> pairs[i] / block.columns(), i -> pairs[i] % block.columns());
    }

    /** For products of all pairs: each one's place {@code row * columns + column}. */
    public int[] places() {
        int[] places = new int[block.rows() * block.columns()];
        if (!(basis instanceof Separable pairs)) {
            Arrays.setAll(places, pair -> pair);
            return places;
        }
        int columns = nodes1d(block.in(), pairs);
        int rows = pairs.nodes1d() / columns;
        Arrays.setAll(places, pair -> {
            int place = 0;
            for (int d = 0, rest = pair; d < pairs.dimension(); d++, rest /= pairs.nodes1d()) {
                place += rest % pairs.nodes1d() / columns * (int) Math.pow(rows, d) * block.columns();
                place += rest % columns * (int) Math.pow(columns, d);
            }
            return place;
        });
        return places;
    }

    /** These products as one basis for each part, which is how they are evaluated at arbitrary points. */
    public List<Products> byPart() {
        return inGroupsOf(1);
    }

    /** These products as a sum of bases with at most so many parts each. Only separable ones are split. */
    public List<Products> inGroupsOf(int size) {
        if (!(basis instanceof ProductBasis product)) {
            return List.of(this);
        }
        List<Products> groups = new ArrayList<>();
        for (int from = 0; from < parts.size(); from += size) {
            int to = Math.min(from + size, parts.size());
            groups.add(new Products(
                    block, new ProductBasis(product.factors().subList(from, to)), parts.subList(from, to)));
        }
        return groups;
    }

    /** The summands of each slot of the field, whose component c pairs the given output and input components. */
    public List<List<PhysicsBody.Entry>> slots(
            int components, IntUnaryOperator outComponent, IntUnaryOperator inComponent) {
        List<List<PhysicsBody.Entry>> slots = new ArrayList<>();
        for (List<Coupling> part : parts) {
            for (int c = 0; c < components; c++) {
                int out = outComponent.applyAsInt(c);
                int in = inComponent.applyAsInt(c);
                slots.add(part.stream()
                        .map(coupling -> new PhysicsBody.Entry(
                                coupling.out.port.index(),
                                coupling.out.part * block.out().components() + out,
                                coupling.in.port.index(),
                                coupling.in.part * block.in().components() + in))
                        .toList());
            }
        }
        return slots;
    }

    private static List<Coupling> couplings(MatrixBlock block) {
        List<Coupling> couplings = new ArrayList<>();
        for (Part out : partsOf(block.out())) {
            partsOf(block.in()).forEach(in -> couplings.add(new Coupling(out, in)));
        }
        return couplings;
    }

    private static List<Part> partsOf(FieldSpace space) {
        return space.ports().stream()
                .flatMap(port ->
                        IntStream.range(0, port.size() / space.components()).mapToObj(part -> new Part(port, part)))
                .toList();
    }

    /** Couplings with the same products, such as those of xy and yx on a diagonal, share a part. */
    private static <T> Map<T, List<Coupling>> grouped(MatrixBlock block, BiFunction<Part, Part, T> products) {
        Map<T, List<Coupling>> groups = new LinkedHashMap<>();
        for (Coupling coupling : couplings(block)) {
            groups.computeIfAbsent(products.apply(coupling.out, coupling.in), _ -> new ArrayList<>())
                    .add(coupling);
        }
        return groups;
    }

    /** One of the block's bases, if all are tensor products of one dimension. A space with no basis counts as the identity. */
    private static @Nullable Separable tensor(MatrixBlock block) {
        Tabulation in = block.in().basis();
        Tabulation out = block.out().basis();
        if (in == null || out == null) {
            return (in == null ? out : in) instanceof Separable only ? only : null;
        }
        return in instanceof Separable first && out instanceof Separable && in.dimension() == out.dimension()
                ? first
                : null;
    }

    private static int nodes1d(FieldSpace space, Separable tensor) {
        return space.basis() instanceof Separable basis ? basis.nodes1d() : tensor.points1d();
    }

    private static Products separable(
            MatrixBlock block, Separable tensor, int pairs, IntUnaryOperator row, IntUnaryOperator column) {
        Map<List<Factor>, List<Coupling>> groups = grouped(
                block,
                (out, in) -> IntStream.range(0, tensor.dimension())
                        .mapToObj(d -> product(factor(out, d, tensor), factor(in, d, tensor), pairs, row, column))
                        .toList());
        return new Products(block, new ProductBasis(List.copyOf(groups.keySet())), List.copyOf(groups.values()));
    }

    private static Factor factor(Part of, int direction, Separable tensor) {
        return of.port.basis() instanceof Separable basis
                ? new Factor(
                        basis.factor(of.port.mode(), of.part, direction),
                        basis.series(of.port.mode(), of.part, direction))
                : new Factor(Matrix.identity(tensor.points1d()), null);
    }

    private static Factor product(Factor out, Factor in, int pairs, IntUnaryOperator row, IntUnaryOperator column) {
        // Only at arbitrary points can the rules differ, and then the series serve in place of the table.
        Matrix table = new Matrix(
                Math.min(out.table().rows(), in.table().rows()),
                pairs,
                (point, pair) ->
                        out.table().at(point, row.applyAsInt(pair)) * in.table().at(point, column.applyAsInt(pair)));
        Matrix left = out.series();
        Matrix right = in.series();
        if (left == null || right == null) {
            return new Factor(table, null);
        }
        double[][] series = new double[pairs][];
        Arrays.setAll(
                series,
                pair -> ChebyshevSeries.product(left.row(row.applyAsInt(pair)), right.row(column.applyAsInt(pair))));
        return new Factor(table, new Matrix(pairs, series[0].length, (pair, degree) -> series[pair][degree]));
    }

    private static Products dense(MatrixBlock block, int pairs, IntUnaryOperator row, IntUnaryOperator column) {
        Tabulation any =
                block.in().basis() != null ? block.in().basis() : block.out().basis();
        int points = any == null ? block.rows() : any.points();
        long entries = (long) couplings(block).size() * points * pairs;
        if (entries > MOST_DENSE_ENTRIES) {
            throw new IllegalArgumentException("the products of its basis functions would be a table of " + entries
                    + " entries, and the limit for bases that are no tensor products is " + MOST_DENSE_ENTRIES);
        }
        Map<Matrix, List<Coupling>> groups = grouped(block, (out, in) -> {
            Matrix.Entries left = values(out, points);
            Matrix.Entries right = values(in, points);
            return new Matrix(
                    points,
                    pairs,
                    (point, pair) -> left.at(point, row.applyAsInt(pair)) * right.at(point, column.applyAsInt(pair)));
        });
        List<Matrix> tables = List.copyOf(groups.keySet());
        Matrix stacked = new Matrix(
                tables.size() * points,
                pairs,
                (i, pair) -> tables.get(i / points).at(i % points, pair));
        DenseBasis basis =
                new DenseBasis(any == null ? 1 : any.dimension(), points, Rule.NONE, Map.of(Mode.INTERP, stacked));
        return new Products(block, basis, List.copyOf(groups.values()));
    }

    /** As {@code [point][node]}. */
    private static Matrix.Entries values(Part of, int points) {
        if (of.port.mode() == Mode.NONE) {
            return (point, node) -> point == node ? 1 : 0;
        }
        Matrix table = requireNonNull(of.port.basis()).table(of.port.mode());
        return (point, node) -> table.at(of.part * points + point, node);
    }
}
