package dev.jceed.fem;

import static dev.jceed.internal.fem.solver.ArgumentChecks.require;
import static java.util.Objects.requireNonNull;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.internal.fem.points.DevicePoints;
import dev.jceed.internal.fem.points.GridAxes;
import dev.jceed.internal.fem.points.GridNodes;
import dev.jceed.internal.fem.points.InitialPoints;
import dev.jceed.internal.fem.points.PointEnergyLedger;
import dev.jceed.internal.fem.solver.Interrupts;
import dev.jceed.internal.fem.solver.Workspace;
import java.lang.foreign.Arena;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Elastic bodies by the explicit material point method: points carry mass, velocity and strain through a fixed grid, which
 * finds their accelerations. They stay on the device. It is for one thread at a time, and is not distributed over
 * {@link Ranks}: under a launcher, each would run all points.
 *
 * {@snippet :
 * BoxGrid grid = BoxGrid.of(new double[] {0, 0, 0}, new double[] {1, 1, 1}, 20, 20, 20).withClamped("zmin");
 * PointBody block = PointBody.filling(grid, 2, Material.neoHookean(100, 0.3), (x, y, z) -> x > 0.3 && x < 0.7 && z < 0.4);
 * try (MaterialPoints points = MaterialPoints.on(grid).add(block).gravity(0, 0, -9.81).build(ceed)) {
 *   points.advance(0.5);
 *   points.snapshot().write(Path.of("block.vtu"));
 * }
 * }
 */
public final class MaterialPoints implements AutoCloseable {
    /** The Courant number of a suggested step: the fraction of a cell that a wave crosses in it. */
    private static final double COURANT = 0.4;

    /** The energy error at which a step fails, relative to {@link PointEnergyLedger#scale}. */
    private static final double MOST_ERROR = 0.02;

    /** The same for a step that {@link #advance} chose, which it then halves. */
    private static final double WANTED_ERROR = 0.002;

    private static final int MOST_HALVINGS = 10;

    /** A halved step size is doubled after this many steps that would have been accurate enough at twice the size. */
    private static final int CALM_STEPS = 50;

    /** The laws are checked once in so many steps. */
    private static final int LAW_STEPS = 100;

    private final Workspace workspace;
    private final GridNodes nodes;
    private final List<DevicePoints> bodies = new ArrayList<>();
    private final double smoothing;
    private final double waveSpeed;
    private double pointSpeed;
    private PointEnergyLedger energy;
    private int halvings;
    private int calmSteps;
    private double time;
    private long steps;

    private MaterialPoints(Workspace workspace, Builder options) {
        this.workspace = workspace;
        smoothing = options.smoothing;
        double lightest = options.bodies.stream()
                .flatMapToDouble(body -> IntStream.range(0, body.count()).mapToDouble(body::mass))
                .min()
                .orElseThrow(() -> new IllegalStateException("there are no material points; add a body first"));
        nodes = new GridNodes(workspace, options.grid.axes(), options.grid.freedom(), options.gravity, lightest);
        int first = 0;
        double fastestWave = 0;
        for (InitialPoints body : options.bodies) {
            bodies.add(new DevicePoints(workspace, nodes, body, first, options.lookup));
            first += body.count();
            fastestWave = Math.max(fastestWave, body.waveSpeed());
            pointSpeed = Math.max(pointSpeed, body.speed());
        }
        waveSpeed = fastestWave;
        double kinetic = options.bodies.stream()
                .mapToDouble(InitialPoints::kineticEnergy)
                .sum();
        energy = PointEnergyLedger.first(kinetic, 0);
    }

    /** Starts a problem on a grid. */
    public static Builder on(BoxGrid grid) {
        return new Builder(grid);
    }

    /**
     * A step in which a wave crosses 0.4 of a cell, from the materials' stiffness with no strain and the fastest point so
     * far. It is shorter while the balance of energy needs that, as when material stiffens.
     *
     * @throws IllegalStateException if nothing has a stiffness, a velocity or a weight
     */
    public double suggestedStep() {
        double fastest = signalSpeed();
        if (!(fastest > 0 && Double.isFinite(fastest))) {
            throw new IllegalStateException("no step can be suggested for waves of speed " + fastest
                    + "; check the materials' laws, or choose a step");
        }
        return Math.scalb(COURANT * shortestEdge() / fastest, -halvings);
    }

    /** A very soft body gets most of its speed from falling, even in one step. */
    private double signalSpeed() {
        double gravity = Arrays.stream(nodes.gravity).reduce(0, Math::hypot);
        return Math.max(waveSpeed + pointSpeed, Math.sqrt(gravity * shortestEdge()));
    }

    private double shortestEdge() {
        return IntStream.range(0, 3)
                .mapToDouble(d -> nodes.grid.axis(d).spacing())
                .min()
                .orElseThrow();
    }

    /**
     * Advances by this time, in steps no longer than {@link #suggestedStep}. A step that fails, or has a large energy error,
     * is halved and taken again.
     *
     * @throws MaterialPointException if ten halvings do not help. The earlier steps are kept.
     */
    public void advance(double duration) {
        double left = checkTime(duration);
        while (left > 0) {
            // Rounding must not add a step.
            double length = left / Math.max(1, Math.ceil(left / suggestedStep() - 1e-6));
            try {
                step(length, halvings < MOST_HALVINGS ? WANTED_ERROR : MOST_ERROR);
                left -= length;
            } catch (MaterialPointException failure) {
                if (halvings == MOST_HALVINGS) {
                    halvings = 0;
                    throw failure;
                }
                halve();
            }
        }
    }

    /**
     * Takes one step, and waits for it. After a failure the points are as they were, and a shorter step may be tried.
     *
     * @throws MaterialPointException if a point would leave the grid, invert, or get a value that is not finite, or if the
     *     energy error would exceed 2% of the largest kinetic plus damped energy
     * @throws IllegalArgumentException unless the length is positive and finite
     */
    public void step(double length) {
        step(checkTime(length), MOST_ERROR);
    }

    /**
     * A step of velocity Verlet. Both kicks use the shape functions at the points' first places, through which the drift
     * strains them, so that the forces do the work that the strain energy loses.
     */
    private void step(double length, double tolerance) {
        workspace.checkOpen();
        Interrupts.throwIf(Interrupts.pending(), workspace);
        if (steps % LAW_STEPS == LAW_STEPS - 1) {
            bodies.forEach(body -> body.checkLaw(MOST_ERROR * energy.scale(), time));
        }
        nodes.clearMassAndForce();
        bodies.forEach(DevicePoints::begin);
        PointEnergyLedger before = steps == 0 ? firstLedger(length) : energy;
        kick(1, nodes.change(length / 2, this::weigh));

        CeedVector velocity = nodes.velocity(this::weigh);
        nodes.clearMassAndForce();
        bodies.forEach(body -> body.deform(length, velocity, time));
        kick(1, nodes.change(length / 2, this::weigh));

        double rise = bodies.stream().mapToDouble(body -> body.energyRise(time)).sum();
        PointEnergyLedger after = withoutExcess(smoothed(before.stepped(kineticEnergy(), rise)));
        double error = before.relative(after.stepError());
        double total = Math.max(after.relative(after.drift()), after.relative(after.excess()));
        if (!(error <= tolerance && total <= MOST_ERROR)) {
            throw Collections.max(bodies, Comparator.comparingDouble(DevicePoints::largestWork))
                    .failureWhereWorkIsLargest(time, unbalanced(Math.max(error, total)));
        }
        pointSpeed = bodies.stream().mapToDouble(DevicePoints::fastestPoint).reduce(pointSpeed, Math::max);
        bodies.forEach(DevicePoints::commit);
        energy = after;
        time += length;
        steps++;
        adapt(error, total);
    }

    /**
     * A body at rest has no kinetic energy against which to measure an error. So the least scale is what its first forces
     * would give it while a wave crosses four cells.
     */
    private PointEnergyLedger firstLedger(double length) {
        double span = signalSpeed() > 0 ? 4 * shortestEdge() / signalSpeed() : length;
        weigh(nodes.change(span, this::weigh), nodes.momentum);
        return PointEnergyLedger.first(energy.kinetic(), kineticEnergy());
    }

    private static String unbalanced(double share) {
        return String.format(
                Locale.ROOT,
                "strains too fast: the total energy would be wrong by %.3g%% of the energy at play."
                        + " Take shorter steps, as advance does. If that fails too, check that the law is smooth, and"
                        + " stable at this strain",
                100 * share);
    }

    private PointEnergyLedger smoothed(PointEnergyLedger ledger) {
        return smoothing == 0 ? ledger : blend(ledger, smoothing, nodes.blurredVelocity());
    }

    /** Removes the energy that the steps' errors have added, from the part of the motion that the grid cannot represent. */
    private PointEnergyLedger withoutExcess(PointEnergyLedger ledger) {
        if (ledger.excess() == 0) {
            return ledger;
        }
        CeedVector velocity = nodes.velocity(this::weigh);
        double noise = ledger.kinetic() - velocity.dot(nodes.momentum) / 2;
        return blend(ledger, ledger.smoothingForExcess(noise), velocity);
    }

    /** Replaces a share of each point's velocity by the nodes'. */
    private PointEnergyLedger blend(PointEnergyLedger ledger, double share, CeedVector velocity) {
        velocity.scale(share);
        kick(1 - share, velocity);
        return ledger.smoothed(kineticEnergy());
    }

    private void adapt(double error, double total) {
        // The error of a step goes with the cube of its length.
        calmSteps = 8 * error < WANTED_ERROR && 2 * total < MOST_ERROR ? calmSteps + 1 : 0;
        if (error > WANTED_ERROR && halvings < MOST_HALVINGS) {
            halve();
        } else if (calmSteps >= CALM_STEPS && halvings > 0) {
            halvings--;
            calmSteps = 0;
        }
    }

    private void halve() {
        halvings++;
        calmSteps = 0;
    }

    private static double checkTime(double length) {
        require(length > 0 && Double.isFinite(length), "a length of time must be positive and finite", length);
        return length;
    }

    private void kick(double kept, CeedVector change) {
        nodes.momentum.fill(0);
        bodies.forEach(body -> body.kick(kept, change));
    }

    private double kineticEnergy() {
        return bodies.stream().mapToDouble(DevicePoints::kineticEnergy).sum();
    }

    /** The product with the mass matrix of all points. */
    private void weigh(CeedVector velocity, CeedVector momentum) {
        momentum.fill(0);
        bodies.forEach(body -> body.weigh(velocity, momentum));
    }

    /** Copies the points to the host, with their velocities at {@link #time}. It does not change the run. */
    public PointSnapshot snapshot() {
        workspace.checkOpen();
        return new PointSnapshot(bodies.stream().map(DevicePoints::toHost).toList(), nodes.gravity);
    }

    /** The sum of the steps so far. */
    public double time() {
        return time;
    }

    /** How many steps have been taken. */
    public long steps() {
        return steps;
    }

    /** How often a body's operators have been built again, because some of its points had changed cells. */
    long rebuilds() {
        return bodies.stream().mapToLong(body -> body.rebuilds).sum();
    }

    /** How many of the operators that were built again ran a compiler. */
    long compilations() {
        return bodies.stream().mapToLong(body -> body.compilations).sum();
    }

    /** Frees its vectors and operators. */
    @Override
    public void close() {
        workspace.close();
    }

    @Override
    public String toString() {
        return workspace.toString();
    }

    /** The bodies and the options. Each call throws {@link IllegalArgumentException} at once for a value out of range. */
    public static final class Builder {
        private final BoxGrid grid;
        private final List<InitialPoints> bodies = new ArrayList<>();
        private double[] gravity = new double[3];
        private double smoothing;
        private MethodHandles.Lookup lookup = MethodHandles.publicLookup();

        private Builder(BoxGrid grid) {
            this.grid = requireNonNull(grid, "grid");
        }

        /** One more body, which must lie in the grid. Its points are numbered after those of the bodies before it. */
        public Builder add(PointBody body) {
            double[] positions = body.points.positions();
            for (int start = 0; start < positions.length; start += 3) {
                int side = grid.axes().sidePassed(positions, start);
                if (side >= 0) {
                    throw new IllegalArgumentException("point " + start / 3 + " of the body, at "
                            + Arrays.toString(Arrays.copyOfRange(positions, start, start + 3))
                            + ", lies beyond the grid's side " + GridAxes.SIDES.get(side));
                }
            }
            bodies.add(body.points);
            return this;
        }

        /** An acceleration of all points. By default there is none. */
        public Builder gravity(double x, double y, double z) {
            double[] components = {x, y, z};
            if (!Arrays.stream(components).allMatch(Double::isFinite)) {
                throw new IllegalArgumentException("gravity must be finite, but is " + Arrays.toString(components));
            }
            gravity = components;
            return this;
        }

        /**
         * The share of a point's velocity that each step replaces by the grid's, from 0 (FLIP, the default) to 1 (PIC). A
         * few hundredths damp the noise of large deformations, and cost energy.
         */
        public Builder smoothing(double share) {
            require(share >= 0 && share <= 1, "the smoothing must be from 0 to 1", share);
            smoothing = share;
            return this;
        }

        /** As {@link dev.jceed.QFunction.Builder#lookup}, for laws in a named module that does not open its package. */
        public Builder lookup(MethodHandles.Lookup caller) {
            lookup = requireNonNull(caller, "caller");
            return this;
        }

        /** Puts the points on the device and compiles every kernel that their laws need. A failure frees all of it. */
        public MaterialPoints build(Ceed ceed) {
            return build(ceed, Arena.global());
        }

        /** As {@link #build(Ceed)}, to be closed with the arena. */
        public MaterialPoints build(Ceed ceed, Arena arena) {
            return Workspace.build(
                    "the set of material points", ceed, arena, workspace -> new MaterialPoints(workspace, this));
        }
    }
}
