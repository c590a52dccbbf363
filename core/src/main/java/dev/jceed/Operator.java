package dev.jceed;

import static java.util.Objects.requireNonNull;

import dev.jceed.device.DeviceException;
import dev.jceed.internal.backend.Accumulation;
import dev.jceed.internal.backend.Backend;
import dev.jceed.internal.backend.Executable;
import dev.jceed.internal.lifetime.Lifetime;
import dev.jceed.internal.physics.ParameterLayout;
import dev.jceed.internal.plan.OperatorPlan;
import java.lang.foreign.Arena;
import java.util.List;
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
    private final Operands operands;
    private final Executable executable;
    private final ParameterLayout layout;
    private final double[] parameters;

    private Operator(Lifetime life, Backend backend, QFunction physics, List<Connections.Connection> connections) {
        this.life = life;
        OperatorPlan plan = OperatorPlan.of(life.toString(), physics.physics(), Connections.ports(connections));
        operands = new Operands(life, plan, connections);
        layout = physics.physics().layout();
        parameters = physics.physics().defaults();
        try {
            executable = backend.build(plan, PhysicsException::new, life.scope());
        } catch (DeviceException e) {
            throw new DeviceException("cannot build " + life + ": " + e.getMessage(), e);
        }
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
            executable.apply(operands.prepare(input, output, accumulation), accumulation);
        } finally {
            operands.dropActive();
            life.exit();
        }
    }

    /**
     * Gives a passive field another vector, for the applies that follow.
     *
     * @throws IllegalArgumentException if there is no such passive field, or the vector does not fit it
     */
    public void bind(String field, CeedVector vector) {
        life.run(() -> operands.bind(field, vector));
    }

    /**
     * Sets one parameter for the applies that follow. The value is copied, and nothing is compiled.
     *
     * @param name a component of the physics' record, such as {@code kappa}, {@code solid.mu} or {@code table[2]}
     * @throws IllegalArgumentException for an unknown name, with the valid ones, or a value of another type or length
     */
    public void set(String name, Object value) {
        life.run(() -> {
            layout.set(parameters, name, value);
            executable.setParameters(parameters);
        });
    }

    /**
     * Sets all parameters for the applies that follow.
     *
     * @throws IllegalArgumentException unless the record has the type and the array lengths of the physics' own
     */
    public void set(Record values) {
        life.run(() -> {
            layout.setAll(parameters, values);
            executable.setParameters(parameters);
        });
    }

    /**
     * A copy of the present parameters.
     *
     * @throws IllegalStateException if the physics has none
     */
    public Record parameters() {
        return life.call(() -> {
            if (parameters.length == 0) {
                throw new IllegalStateException(life + " has no parameters");
            }
            return layout.read(parameters);
        });
    }

    /** Which tier runs the operator and why, with its generated source. */
    public Plan plan() {
        Executable.Description description = life.call(executable::description);
        return new Plan(description.tier(), description.reason(), description.source(), description.compiled());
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
     * unknown or repeated field, or for sizes that do not match the field or the fields before it. All bases must have
     * the same dimension and quadrature. A builder is for one thread.
     */
    public static final class Builder {
        private final Lifetime context;
        private final Backend backend;
        private final QFunction physics;
        private final Connections connections;
        private String name;

        Builder(Lifetime context, Backend backend, QFunction physics) {
            this.context = context;
            this.backend = backend;
            this.physics = physics;
            connections = new Connections(physics);
            name = physics.name();
        }

        /** Names the operator in messages, in place of its physics. */
        public Builder named(String operatorName) {
            name = requireNonNull(operatorName, "name");
            return this;
        }

        /** Connects an {@code INTERP} or {@code GRAD} field to the input or the output of each apply. */
        public Builder active(String field, Restriction restriction, Basis basis) {
            connections.add(field, requireNonNull(restriction, "restriction"), requireNonNull(basis, "basis"), null);
            return this;
        }

        /** Connects a {@code NONE} field, whose nodes are the points, to the input or the output of each apply. */
        public Builder active(String field, Restriction restriction) {
            connections.add(field, requireNonNull(restriction, "restriction"), null, null);
            return this;
        }

        /** Connects an {@code INTERP} or {@code GRAD} field to a vector of its own. */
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
         *     an element is too large for the device
         * @throws DeviceException if the compiler or the device fails
         */
        public Operator build() {
            return build(Arena.global());
        }

        /** As {@link #build()}, to be closed with the arena. */
        public Operator build(Arena arena) {
            List<Connections.Connection> complete = connections.complete();
            return context.child(
                    "operator '" + name + "'", arena, life -> new Operator(life, backend, physics, complete));
        }
    }
}
