package dev.jceed;

import static java.util.Objects.requireNonNull;

import dev.jceed.device.DeviceException;
import dev.jceed.internal.lifetime.Lifetime;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A finite element operator on one {@link Ceed}, with no matrix. Its <i>active</i> fields use the vectors given to each
 * apply, and its <i>passive</i> fields the vectors bound to them, which it does not own.
 *
 * <p>On a GPU an apply is queued and returns at once. Applies run in order, each with the parameters and the passive
 * vectors that were set when it was called.
 *
 * <p>An apply throws, and changes nothing, if a vector has the wrong length, is closed, is another {@code Ceed}'s, has
 * a conflicting view, or is read but has no values; or if anything that it writes overlaps anything else that it uses.
 * Only passive outputs may share a vector. For physics that fails, see {@link PhysicsException}.
 */
public final class Operator implements AutoCloseable {
    private final Lifetime life;
    private final String name;
    private final Operands operands;
    private final Action action;
    private final List<Operator> parts;

    private final Workshop shop;
    private @Nullable Assembly assembly;

    /** Null unless this is a Jacobian. */
    private Linearization.@Nullable State point;

    Operator(Workshop shop, String name, Operands operands, Action action, List<Operator> parts) {
        this.shop = shop;
        life = shop.owner();
        this.name = name;
        this.operands = operands;
        this.action = action;
        this.parts = parts;
    }

    /** Where to make what is derived from this operator, but may outlive it. */
    Workshop context() {
        return shop.root();
    }

    /** Under the lock: the terms from which something is derived. Throws unless all are open and none feeds another. */
    List<SingleAction> independentTerms() {
        life.checkUsableBy(life);
        action.terms().forEach(term -> Operands.checkPart(life, term));
        operands.checkIndependent();
        return action.terms();
    }

    void keep(Linearization.State state) {
        point = state;
    }

    /** The action of an operator that is no composite. */
    SingleAction onlyTerm() {
        return (SingleAction) action;
    }

    /** Overwrites the active output and the passive outputs with the operator's action. */
    public void apply(CeedVector input, CeedVector output) {
        run(requireNonNull(input, "input"), requireNonNull(output, "output"), Accumulation.NONE);
    }

    /** Sums the action into the active output, and overwrites the passive outputs, where physics keeps its state. */
    public void add(CeedVector input, CeedVector output) {
        run(requireNonNull(input, "input"), requireNonNull(output, "output"), Accumulation.ACTIVE);
    }

    /** Sums the action into the active output and into the passive outputs. */
    public void addAll(CeedVector input, CeedVector output) {
        run(requireNonNull(input, "input"), requireNonNull(output, "output"), Accumulation.ALL);
    }

    /** As {@link #addAll(CeedVector, CeedVector)}, for an operator with no active field. */
    public void addAll() {
        run(null, null, Accumulation.ALL);
    }

    /** As {@link #apply(CeedVector, CeedVector)}, for an operator with no active input. */
    public void applyTo(CeedVector output) {
        run(null, requireNonNull(output, "output"), Accumulation.NONE);
    }

    /** As {@link #add}, for an operator with no active input. */
    public void addTo(CeedVector output) {
        run(null, requireNonNull(output, "output"), Accumulation.ACTIVE);
    }

    /** As {@link #apply(CeedVector, CeedVector)}, for an operator with no active output. */
    public void applyFrom(CeedVector input) {
        run(requireNonNull(input, "input"), null, Accumulation.NONE);
    }

    /** As {@link #apply(CeedVector, CeedVector)}, for an operator with no active field. */
    public void apply() {
        run(null, null, Accumulation.NONE);
    }

    private void run(@Nullable CeedVector input, @Nullable CeedVector output, Accumulation accumulation) {
        life.enter();
        try {
            operands.prepare(input, output, accumulation);
            action.apply(operands.storages, operands.keeps);
        } finally {
            operands.release();
            life.exit();
        }
    }

    /**
     * Gives a passive field another vector, for the applies that follow.
     *
     * @throws IllegalArgumentException if there is no such passive field, or the vector does not fit it
     */
    public void bind(String field, CeedVector vector) {
        life.run(() -> action.bind(field, vector));
    }

    /**
     * Sets one parameter for the applies that follow. The value is copied, and nothing is compiled. On a composite it reaches
     * each part that has it.
     *
     * @param parameter a component of the physics' record, such as {@code kappa}, {@code solid.mu} or {@code table[2]}
     * @throws IllegalArgumentException for an unknown name, with the valid ones, or a value of another type or length
     */
    public void set(String parameter, Object value) {
        life.run(() -> action.set(parameter, value));
    }

    /**
     * Sets all parameters for the applies that follow; on a composite, those of each part with this type of record.
     *
     * @throws IllegalArgumentException unless the record has the type and the array lengths of the physics' own
     */
    public void set(Record values) {
        life.run(() -> action.set(values));
    }

    /**
     * A copy of the present parameters; for a composite, those of the first part that has any.
     *
     * @throws IllegalStateException if the physics has none
     */
    public Record parameters() {
        return life.call(action::parameters);
    }

    /** Which tier runs the operator and why, with its generated source. */
    public Plan plan() {
        return life.call(action::plan);
    }

    /** The diagonal, the matrix and the other entries of a linear operator. */
    public Assembly assembly() {
        return life.call(() -> {
            if (assembly == null) {
                assembly = new Assembly(this, shop);
            }
            return assembly;
        });
    }

    /** Starts the Jacobian: the derivative of the active output by the active input. */
    public Linearization linearize() {
        return life.call(() -> new Linearization(this));
    }

    /**
     * Copies the point at which this Jacobian is taken, with the passive inputs that were declared to vary. Nothing else
     * changes that point.
     *
     * @throws IllegalStateException unless this operator comes from {@link #linearize}
     */
    public void linearizeAt(CeedVector input) {
        life.run(() -> {
            if (point == null) {
                throw new IllegalStateException(life + " is no Jacobian; build one with linearize()");
            }
            point.set(shop, input);
        });
    }

    /**
     * Compares this operator's Jacobian at a point with central differences. That finds physics whose derivative is not
     * that of its result, such as a bisection. It takes some tens of applies, and up to 400, with the vectors copied to the
     * host. Afterwards the passive outputs are those of an apply at the point.
     *
     * @throws IllegalArgumentException as {@link Linearization#build()} does, or if the output at the point is not finite
     * @throws PhysicsException if the physics fails at the point
     */
    public JacobianCheck checkJacobian(CeedVector point) {
        return JacobianCheck.of(this, requireNonNull(point, "point"), context());
    }

    /** The length of the active output, which there must be. */
    long outputLength() {
        Definition definition = life.call(action::terms).stream()
                .map(term -> term.definition)
                .filter(term -> term.hasActive(true))
                .findFirst()
                .orElseThrow();
        return requireNonNull(definition
                        .wires()
                        .get(definition.active(true).getFirst())
                        .restriction())
                .length();
    }

    /** Starts a level of p-multigrid under this operator. */
    public Coarsening coarsen() {
        return life.call(() -> new Coarsening(this));
    }

    /** An estimate of the work of one apply. */
    public Cost cost() {
        List<Cost> costs =
                life.call(() -> action.terms().stream().map(SingleAction::cost).toList());
        return new Cost(
                costs.stream().mapToLong(Cost::flops).sum(),
                costs.stream().mapToLong(Cost::bytes).sum());
    }

    /** The name that its builder was given, or else that of its physics. */
    public String name() {
        return name;
    }

    /** The parts of a composite, in order; empty for any other operator. */
    public List<Operator> parts() {
        return parts;
    }

    /** The first part of this name. */
    public Optional<Operator> part(String partName) {
        return parts.stream().filter(part -> part.name.equals(partName)).findFirst();
    }

    /** Several lines for a person: its fields and what they are connected to, its parameters, its tier and its parts. */
    public String describe() {
        return life + "\n  " + String.join("\n  ", life.call(action::describe));
    }

    /**
     * Waits for the operator's queued applies, and releases its modules, streams and buffers. What it shares with other
     * operators goes with the last of them.
     *
     * @throws PhysicsException for a failure of its physics that nobody has seen
     */
    @Override
    public void close() {
        life.close();
    }

    @Override
    public String toString() {
        return life.toString();
    }

    /**
     * Connects each field of a {@link QFunction} once. Each call throws {@link IllegalArgumentException} at once for an
     * unknown or repeated field, or for sizes that do not match the field or the fields before it. All fields must have
     * the same points, and bases from {@link Basis#lagrange} the same dimension and quadrature. A builder is for one thread.
     */
    public static final class Builder {
        private final Workshop shop;
        private final Connections connections;
        private String name;

        Builder(Workshop shop, QFunction physics) {
            this.shop = shop;
            connections = new Connections(physics);
            name = physics.name();
        }

        /** Names the operator in messages, in place of its physics. */
        public Builder named(String operatorName) {
            name = requireNonNull(operatorName, "name");
            return this;
        }

        /**
         * Evaluates the physics at arbitrary points in place of the bases' own, as the material point method does.
         * This comes before the fields. Their bases must be tensor products, {@code NONE} fields need restrictions at
         * the same points, and a weight is 1.
         *
         * @param points from {@link Restriction#atPoints}, with a component for each direction
         * @param coordinates each point's reference coordinates in its cell, which every apply reads afresh
         * @throws IllegalStateException if this was called before, or a field is already connected
         */
        public Builder atPoints(Restriction points, CeedVector coordinates) {
            connections.setLocations(points, coordinates);
            return this;
        }

        /** Connects a field that has a basis to the input or the output of each apply. */
        public Builder active(String field, Restriction restriction, Basis basis) {
            connections.add(field, requireNonNull(restriction, "restriction"), requireNonNull(basis, "basis"), null);
            return this;
        }

        /** Connects a {@code NONE} field, whose nodes are the points, to the input or the output of each apply. */
        public Builder active(String field, Restriction restriction) {
            connections.add(field, requireNonNull(restriction, "restriction"), null, null);
            return this;
        }

        /** Connects a field that has a basis to a vector of its own. */
        public Builder passive(String field, Restriction restriction, Basis basis, CeedVector vector) {
            connections.add(
                    field,
                    requireNonNull(restriction, "restriction"),
                    requireNonNull(basis, "basis"),
                    requireNonNull(vector, "vector"));
            return this;
        }

        /** Connects a {@code NONE} field, whose nodes are the points, to a vector of its own. */
        public Builder passive(String field, Restriction restriction, CeedVector vector) {
            connections.add(field, requireNonNull(restriction, "restriction"), null, requireNonNull(vector, "vector"));
            return this;
        }

        /** Connects a {@code WEIGHT} field to the quadrature weights of a basis, on the reference element. */
        public Builder weights(String field, Basis basis) {
            connections.add(field, null, requireNonNull(basis, "basis"), null);
            return this;
        }

        /**
         * Builds the operator, and compiles its kernel unless the cache has it. If this fails, nothing is left behind.
         *
         * @throws IllegalStateException if a field is not connected, or a passive vector is closed
         * @throws IllegalArgumentException if a passive vector is another {@code Ceed}'s or is both read and written, or
         *     the {@code Ceed} is strict and the operator does not fit its tier
         * @throws DeviceException if the compiler or the device fails
         */
        public Operator build() {
            return build(Arena.global());
        }

        /** As {@link #build()}, to be closed with the arena. */
        public Operator build(Arena arena) {
            Definition definition = definition();
            return shop.operator(name, arena, own -> own.asOperator(name, definition));
        }

        Definition definition() {
            return connections.definition();
        }
    }
}
