package dev.jceed.fem;

import static java.util.Objects.requireNonNull;

import dev.jceed.internal.annotation.CheckReturnValue;
import dev.jceed.internal.fem.space.ConnectedComponents;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Dirichlet conditions: the entries of a {@link Space} whose values are prescribed. An immutable value: each {@code with}
 * method returns a new one. Where two groups meet, the later one's value holds.
 *
 * <p>A group may have any dimension. A {@code with} method throws {@link IllegalArgumentException} at once for an unknown
 * group or component.
 */
public final class Dirichlet {
    private record Condition(Group group, int component, SpatialFunction value) {}

    private final Space space;
    private final List<Condition> conditions;

    /** The nodes of each group, which its components and every solver ask for. */
    private final Map<Group, int[]> nodesOfGroups = new ConcurrentHashMap<>();

    private Dirichlet(Space space, List<Condition> conditions) {
        this.space = space;
        this.conditions = conditions;
    }

    /** Returns conditions that fix nothing yet. */
    public static Dirichlet on(Space space) {
        return new Dirichlet(requireNonNull(space, "space"), List.of());
    }

    /** Returns a copy that also fixes every component on a group to one number. */
    @CheckReturnValue
    public Dirichlet withFixed(String group, double value) {
        SpatialFunction[] values = new SpatialFunction[space.components()];
        Arrays.fill(values, SpatialFunction.constant(value));
        return withFixed(group, values);
    }

    /** Returns a copy that also fixes every component on a group, with a function for each. */
    @CheckReturnValue
    public Dirichlet withFixed(String group, SpatialFunction... values) {
        space.checkCount(values.length, space.components(), "a function for each component");
        Group found = space.mesh().group(group);
        return with(IntStream.range(0, values.length).mapToObj(c -> condition(found, c, values[c])));
    }

    /** Returns a copy that also fixes one component on a group to a number. */
    @CheckReturnValue
    public Dirichlet withFixedComponent(String group, int component, double value) {
        return withFixedComponent(group, component, SpatialFunction.constant(value));
    }

    /** Returns a copy that also fixes one component on a group to a function. */
    @CheckReturnValue
    public Dirichlet withFixedComponent(String group, int component, SpatialFunction value) {
        return with(Stream.of(condition(space.mesh().group(group), component, value)));
    }

    private Condition condition(Group group, int component, SpatialFunction value) {
        return new Condition(group, space.checkComponent(component), requireNonNull(value, "value"));
    }

    private Dirichlet with(Stream<Condition> more) {
        return new Dirichlet(space, Stream.concat(conditions.stream(), more).toList());
    }

    /** The same conditions at another degree. */
    Dirichlet in(Space other) {
        return new Dirichlet(other, conditions);
    }

    /** The space whose entries these are. */
    public Space space() {
        return space;
    }

    /** Computes the fixed entries of a vector, in ascending order, as {@link dev.jceed.Ceed#entries} takes them. */
    public int[] entries() {
        BitSet fixed = new BitSet(space.length());
        for (Condition condition : conditions) {
            for (int node : nodes(condition)) {
                fixed.set(node * space.components() + condition.component);
            }
        }
        return fixed.stream().toArray();
    }

    /**
     * Computes a whole vector with the given values, and 0 in the free entries.
     *
     * @throws IllegalArgumentException if a value is not finite
     */
    public double[] values() {
        double[] values = new double[space.length()];
        for (Condition condition : conditions) {
            String subject = "the value on " + condition.group;
            int[] nodes = nodes(condition);
            boolean uniform = condition.value instanceof Uniform;
            double[] places = uniform ? new double[3] : space.numbering().coordinatesOf(nodes);
            int dimension = space.mesh().dimension();
            double[] given = space.ranks()
                    .checking(() -> IntStream.range(0, nodes.length)
                            .mapToDouble(
                                    i -> Uniform.finiteAt(condition.value, subject, places, uniform ? 0 : i, dimension))
                            .toArray());
            for (int i = 0; i < nodes.length; i++) {
                values[nodes[i] * space.components() + condition.component] = given[i];
            }
        }
        return space.distribution().entries().fromOwners(values);
    }

    /** Throws unless each component is fixed somewhere in each disconnected part of the mesh. */
    void checkHoldsEveryBody() {
        int components = space.components();
        ConnectedComponents bodies = new ConnectedComponents(space.numbering());
        double[] holds = new double[bodies.count() * components];
        for (int entry : entries()) {
            holds[bodies.of(entry / components) * components + entry % components] = 1;
        }
        space.ranks().sum(holds);
        BitSet held = new BitSet();
        IntStream.range(0, holds.length).filter(i -> holds[i] > 0).forEach(held::set);
        int loose = held.nextClearBit(0);
        if (loose == bodies.count() * components) {
            return;
        }
        String what = components == 1 || held.isEmpty()
                ? "nothing is fixed"
                : "component " + loose % components + " is not fixed";
        String where = "";
        if (bodies.count() > 1 && !held.isEmpty()) {
            where = " on one of the mesh's " + bodies.count() + " disconnected parts, that with the point "
                    + bodies.point(loose / components);
        }
        throw new IllegalArgumentException(what + where
                + ", so adding a constant to a solution gives another. Fix a value on a group"
                + (where.isEmpty() ? "" : " there"));
    }

    private int[] nodes(Condition condition) {
        return nodesOfGroups.computeIfAbsent(
                condition.group, group -> space.numbering().nodesOn(group.members()));
    }

    @Override
    public String toString() {
        return "values fixed on "
                + conditions.stream()
                        .map(condition -> condition.group.name())
                        .distinct()
                        .toList();
    }
}
