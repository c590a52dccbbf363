package dev.jceed.fem;

import dev.jceed.CeedVector;
import dev.jceed.EntryList;
import dev.jceed.Norm;
import dev.jceed.fem.Convergence.Outcome;
import dev.jceed.internal.fem.solver.Workspace;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A body's state on the device, and the steps that move it, which are cut where they fail. */
final class Stepper {
    /** A state on the host. Without dynamics the two rates are empty. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record State(double[] displacement, double[] velocity, double[] acceleration) {}

    /** @param residual with the reactions in the fixed entries */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Result(
            State state,
            double strainEnergy,
            double kineticEnergy,
            double[] residual,
            int iterations,
            int linearIterations) {}

    /** A part of a step that took at most so many iterations is followed by a longer one. */
    private static final int EASY = 6;

    private final Analysis.Settings settings;
    private final FormOperator forces;
    private final FormOperator energy;
    private final boolean hasFollowers;
    private final EntryList fixed;
    private final Newton newton;
    private final @Nullable Newmark newmark;
    private final CeedVector u;
    private final CeedVector before;
    private final CeedVector deadLoads;
    private final CeedVector loads;
    private final CeedVector given;
    private final CeedVector target;
    private int iterations;
    private int linearIterations;

    Stepper(Workspace workspace, Solid.Posed body, Analysis.Settings settings) {
        this.settings = settings;
        int size = body.space().length();
        Dirichlet values = body.supports().values();
        fixed = workspace.ceed().entries(size, values.entries(), workspace.arena());
        workspace.onClose(fixed::close);
        u = workspace.vector(size);
        before = workspace.vector(size);
        deadLoads = workspace.vector(size);
        loads = workspace.vector(size);
        given = workspace.vector(size);
        target = workspace.vector(size);
        given.copyFrom(values.values());
        assembleDeadLoads(workspace, body);

        Form form = body.materials().stress();
        hasFollowers = !body.loads().pressures().isEmpty();
        body.loads().pressures().forEach(pressure -> pressure.addFollowing(form));
        newmark = settings.dynamic()
                ? new Newmark(workspace, settings, body.materials().mass(), fixed, given)
                : null;
        if (newmark != null) {
            Materials.withMass(form, newmark.shift(settings.timeStep()));
        }
        forces = form.build(workspace.ceed(), workspace.arena());
        workspace.onClose(forces::close);
        energy = body.materials().energy().build(workspace.ceed(), workspace.arena());
        workspace.onClose(energy::close);
        newton = new Newton(workspace, forces, values, fixed, !hasFollowers, settings.limits());
    }

    private void assembleDeadLoads(Workspace workspace, Solid.Posed body) {
        deadLoads.fill(0);
        if (!body.loads().dead().isEmpty()) {
            Form form = body.materials().form("loads");
            body.loads().dead().forEach(load -> load.accept(form));
            try (FormOperator operator = form.build(workspace.ceed())) {
                operator.applyTo(deadLoads);
            }
        }
    }

    /** All loads on the undeformed body, before their factor. */
    double[] fullLoads() {
        loads.fill(0);
        if (hasFollowers) {
            before.fill(0);
            forces.operator().set(new Loads.Factor(1));
            forces.apply(before, loads);
        }
        loads.axpby(1, deadLoads, -1);
        return loads.toArray();
    }

    /** Goes to time 0, at which a body with no inertia is unloaded. */
    Result begin() {
        assign(u, settings.displacement());
        CeedVector residual = newton.residual();
        residual.fill(0);
        if (newmark != null) {
            load(0);
            u.copyFrom(target, fixed);
            forces.operator().set(new Materials.Shift(0));
            forces.apply(u, residual);
            residual.axpy(-1, loads);
            if (!Double.isFinite(forces.halo().norm(residual, Norm.ONE))) {
                throw new IllegalArgumentException("at time 0 " + Newton.INVERTED
                        + ". Start from a smaller displacement, or let the fixed values grow from 0");
            }
            assign(newmark.velocity, settings.velocity());
            newmark.begin(residual);
        }
        return result();
    }

    private static void assign(CeedVector vector, @Nullable Field field) {
        if (field == null) {
            vector.fill(0);
        } else {
            vector.copyFrom(field.values());
        }
    }

    void restore(State state) {
        u.copyFrom(state.displacement);
        if (newmark != null) {
            newmark.velocity.copyFrom(state.velocity);
            newmark.acceleration.copyFrom(state.acceleration);
        }
    }

    /** Goes from this step to the next. After a failure the state must be restored. */
    Result advance(int step) {
        iterations = 0;
        linearIterations = 0;
        // Both are sums of a few powers of 2, and so exact.
        double done = 0;
        double share = 1;
        while (done < 1) {
            double time = settings.time(step + (done + share));
            int earlier = iterations;
            before.copyFrom(u);
            try {
                move(share * settings.timeStep(), time);
                done += share;
                share *= iterations - earlier <= EASY && done % (2 * share) == 0 ? 2 : 1;
            } catch (ConvergenceException failure) {
                Outcome outcome = failure.convergence().outcome();
                String cause = outcome == Outcome.INDEFINITE_MATRIX || outcome == Outcome.INDEFINITE_PRECONDITIONER
                        ? "the stiffness is not positive definite, as when a body buckles or its material gives way"
                        : String.valueOf(failure.getMessage());
                if (newton.isLinear() || share <= Math.scalb(1.0, -settings.maxCuts())) {
                    throw new ConvergenceException(failure.convergence(), failed(step, done, share) + cause);
                }
                settings.monitor().cut(time, cause);
                u.copyFrom(before);
                share /= 2;
            }
        }
        Result result = result();
        if (!Double.isFinite(result.strainEnergy + result.kineticEnergy)) {
            throw new ConvergenceException(
                    Outcome.NOT_FINITE,
                    failed(step, 0, 1) + "the energy is not finite; check the units of the loads and the materials");
        }
        return result;
    }

    private String failed(int step, double done, double share) {
        return String.format(
                Locale.ROOT,
                "step %d of %d failed at %s %.6g%s: ",
                step + 1,
                settings.steps(),
                settings.dynamic() ? "time" : "load factor",
                settings.dynamic()
                        ? settings.time(step + done)
                        : settings.loadFactor().applyAsDouble(settings.time(step + done)),
                share == 1 ? "" : ", even when cut to 1/" + Math.round(1 / share));
    }

    private void move(double dt, double time) {
        load(time);
        if (newmark != null) {
            forces.operator().set(new Materials.Shift(newmark.shift(dt)));
            newmark.addInertia(u, dt, time, loads);
        }
        newton.solve(u, loads, target, (iteration, residual, linear) -> {
            iterations++;
            linearIterations += linear;
            settings.monitor().iteration(time, iteration, residual, linear);
        });
        if (newmark != null) {
            newmark.finish(u, dt, time);
        }
    }

    private void load(double time) {
        double factor = settings.loadFactor().applyAsDouble(time);
        loads.scale(factor, deadLoads);
        if (hasFollowers) {
            forces.operator().set(new Loads.Factor(factor));
        }
        target.scale(settings.fixedFactor().applyAsDouble(time), given);
    }

    private Result result() {
        State state = newmark == null
                ? new State(u.toArray(), new double[0], new double[0])
                : new State(u.toArray(), newmark.velocity.toArray(), newmark.acceleration.toArray());
        return new Result(
                state,
                energy.integrals(u)[0],
                newmark == null ? 0 : newmark.kineticEnergy(),
                newton.residual().toArray(),
                iterations,
                linearIterations);
    }
}
