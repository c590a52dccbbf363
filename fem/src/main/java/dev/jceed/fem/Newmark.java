package dev.jceed.fem;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.EntryList;
import dev.jceed.internal.fem.solver.Workspace;
import java.lang.foreign.Arena;
import java.util.function.DoubleUnaryOperator;

/**
 * A body's velocity and acceleration under Newmark's scheme with Bossak's damping, which is of second order:
 *
 * <pre>M ((1 - alpha) a' + alpha a + c v') + F(u') = f'</pre>
 *
 * <p>A prime marks the end of a step. As a function of u', the bracket is shift u' - w. In fixed entries the rates are
 * those of the given motion, since the scheme's own would swing for ever after a kink in it.
 */
final class Newmark {
    final CeedVector velocity;
    final CeedVector acceleration;

    private final Ceed ceed;
    private final Analysis.Settings settings;
    private final FormOperator mass;
    private final EntryList fixed;
    private final CeedVector given;
    private final CeedVector predicted;
    private final CeedVector work;
    private final CeedVector product;
    private final double alpha;
    private final double beta;
    private final double gamma;

    /** @param given the fixed values, before their factor */
    Newmark(Workspace workspace, Analysis.Settings settings, Form massForm, EntryList fixed, CeedVector given) {
        this.settings = settings;
        this.fixed = fixed;
        this.given = given;
        ceed = workspace.ceed();
        mass = massForm.build(ceed, workspace.arena());
        workspace.onClose(mass::close);
        velocity = workspace.vector(given.length());
        acceleration = workspace.vector(given.length());
        predicted = workspace.vector(given.length());
        work = workspace.vector(given.length());
        product = workspace.vector(given.length());
        alpha = (settings.spectralRadius() - 1) / (settings.spectralRadius() + 1);
        beta = (1 - alpha) * (1 - alpha) / 4;
        gamma = 0.5 - alpha;
    }

    /** The factor of the mass beside the stiffness, in a step of this length. */
    double shift(double dt) {
        return (1 - alpha + settings.damping() * gamma * dt) / (beta * dt * dt);
    }

    /** Finds the acceleration at time 0, given the velocity and F(u) - f, to which it adds the inertia. */
    void begin(CeedVector residual) {
        acceleration.fill(0);
        followSupports(0);
        work.copyFrom(acceleration);
        work.axpy(settings.damping(), velocity);
        mass.apply(work, product);
        residual.axpy(1, product);
        try (Arena arena = Arena.ofConfined()) {
            mass.whole().diagonal(work, fixed);
            LinearMap free = (x, y) -> {
                mass.apply(x, y);
                y.fill(0, fixed);
            };
            Solver solver = Solver.conjugateGradients(ceed, mass.space().distribution(), free)
                    .preconditioner(Jacobi.of(ceed, work, arena))
                    .tolerance(1e-14)
                    .build(arena);
            product.scale(-1, residual);
            product.fill(0, fixed);
            solver.solve(product, work);
        }
        acceleration.axpy(1, work);
        mass.apply(work, product);
        residual.axpy(1, product);
    }

    /** Adds M w to the loads of a step from u, of length dt, to a time. */
    void addInertia(CeedVector u, double dt, double time, CeedVector loads) {
        double damping = settings.damping();
        predicted.copyFrom(u);
        predicted.axpy(dt, velocity);
        predicted.axpy(dt * dt * (0.5 - beta), acceleration);
        work.scale(shift(dt), predicted);
        work.axpy(-damping, velocity);
        work.axpy(-alpha - damping * (1 - gamma) * dt, acceleration);
        Rates rates = rates(time);
        setFixed(work, shift(dt) * settings.fixedFactor().applyAsDouble(time) - rates.second - damping * rates.first);
        mass.apply(work, product);
        loads.axpy(1, product);
    }

    /** Ends the step that {@link #addInertia} began, at u. */
    void finish(CeedVector u, double dt, double time) {
        velocity.axpy((1 - gamma) * dt, acceleration);
        acceleration.copyFrom(u);
        acceleration.axpy(-1, predicted);
        acceleration.scale(1 / (beta * dt * dt));
        velocity.axpy(gamma * dt, acceleration);
        followSupports(time);
    }

    private void followSupports(double time) {
        Rates rates = rates(time);
        setFixed(velocity, rates.first);
        setFixed(acceleration, rates.second);
    }

    private void setFixed(CeedVector vector, double factor) {
        product.scale(factor, given);
        vector.copyFrom(product, fixed);
    }

    private record Rates(double first, double second) {}

    /** Of the fixed values' factor, from a parabola through three times, none of them negative. */
    private Rates rates(double time) {
        DoubleUnaryOperator factor = settings.fixedFactor();
        double dt = settings.timeStep();
        double centre = Math.max(time, dt);
        double before = factor.applyAsDouble(centre - dt);
        double after = factor.applyAsDouble(centre + dt);
        double second = (after - 2 * factor.applyAsDouble(centre) + before) / (dt * dt);
        return new Rates((after - before) / (2 * dt) + (time - centre) * second, second);
    }

    double kineticEnergy() {
        mass.apply(velocity, product);
        return 0.5 * mass.halo().dot(velocity, product);
    }
}
