package dev.jceed.fem;

import static java.util.Objects.requireNonNull;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.internal.fem.solver.Workspace;
import java.lang.foreign.Arena;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Elastic bodies by the explicit material point method: points carry mass, velocity and strain through a fixed grid, which
 * finds their accelerations. They stay on the device. It is for one thread at a time, and is not shared among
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
    /** The share of a cell that a wave may cross in a suggested step. */
    private static final double COURANT = 0.4;

    private final Workspace space;
    private final GridNodes nodes;
    private final List<Swarm> swarms = new ArrayList<>();
    private final double[] gravity;
    private final double smoothing;
    private double time;
    private long steps;

    /** How far the points' velocities are behind their positions: half of the last step. */
    private double lag;

    /** Whether the nodes hold the mass, momentum and forces of the points as they are. */
    private boolean spread;

    private MaterialPoints(Workspace space, Builder options) {
        this.space = space;
        gravity = options.gravity;
        smoothing = options.smoothing;
        double lightest = options.bodies.stream()
                .flatMapToDouble(body -> IntStream.range(0, body.count()).mapToDouble(body::mass))
                .min()
                .orElseThrow(() -> new IllegalStateException("there are no material points; add a body first"));
        nodes = new GridNodes(space, options.grid, gravity, lightest);
        options.bodies.forEach(body -> swarms.add(new Swarm(space, nodes, body, options.lookup)));
    }

    /** Starts a problem on a grid. */
    public static Builder on(BoxGrid grid) {
        return new Builder(grid);
    }

    /**
     * A step in which a wave crosses 0.4 of a cell, from the materials' stiffness with no strain and the first velocities.
     * Material that stiffens or speeds up much needs a shorter one.
     *
     * @throws IllegalStateException if nothing has a stiffness or a velocity
     */
    public double suggestedStep() {
        double fastest = swarms.stream()
                .mapToDouble(swarm -> swarm.body.signalSpeed())
                .max()
                .orElseThrow();
        if (!(fastest > 0 && Double.isFinite(fastest))) {
            throw new IllegalStateException("no step can be suggested for waves of speed " + fastest
                    + "; check the materials' laws, or choose a step");
        }
        double shortest = IntStream.range(0, 3)
                .mapToDouble(d -> nodes.grid.axes().axis(d).spacing())
                .min()
                .orElseThrow();
        return COURANT * shortest / fastest;
    }

    /** Goes on for this long, in equal steps no longer than {@link #suggestedStep}. If one fails, those before it stand. */
    public void advance(double duration) {
        double count = Math.max(1, Math.ceil(checkTime(duration) / suggestedStep()));
        for (long i = 0; i < count; i++) {
            step(duration / count);
        }
    }

    /**
     * Takes one step, and waits for it. After a failure the points are as they were, and a shorter step may be tried.
     *
     * @throws MaterialPointException if a point would leave the grid, invert, or get a value that is not finite
     * @throws IllegalArgumentException unless the length is positive and finite
     */
    public void step(double length) {
        kick(smoothing, lag + checkTime(length) / 2);
        CeedVector velocity = nodes.nextVelocity(this::weigh);
        swarms.forEach(swarm -> swarm.drift(length, velocity));
        int first = 0;
        for (Swarm swarm : swarms) {
            swarm.check(first, time);
            first += swarm.body.count();
        }
        spread = false;
        swarms.forEach(Swarm::commit);
        lag = length / 2;
        time += length;
        steps++;
    }

    private static double checkTime(double length) {
        if (!(length > 0 && Double.isFinite(length))) {
            throw new IllegalArgumentException("a length of time must be positive and finite, but is " + length);
        }
        return length;
    }

    private void kick(double share, double length) {
        space.checkOpen();
        if (!spread) {
            nodes.clear();
            swarms.forEach(Swarm::spread);
            spread = true;
        }
        CeedVector change = nodes.change(share, length, this::weigh);
        nodes.nextMomentum.fill(0);
        swarms.forEach(swarm -> swarm.kick(1 - share, change));
    }

    /** The product with the mass matrix of all points. */
    private void weigh(CeedVector velocity, CeedVector momentum) {
        momentum.fill(0);
        swarms.forEach(swarm -> swarm.weigh(velocity, momentum));
    }

    /** Copies the points to the host, with their velocities at {@link #time}. It does not change the run. */
    public PointSnapshot snapshot() {
        kick(0, lag);
        return new PointSnapshot(
                swarms.stream()
                        .map(swarm -> new PointSnapshot.Part(swarm.body, swarm.states(), swarm.nextVelocities()))
                        .toList(),
                gravity);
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
        return swarms.stream().mapToLong(swarm -> swarm.rebuilds).sum();
    }

    /** How many of the operators that were built again ran a compiler. */
    long compilations() {
        return swarms.stream().mapToLong(swarm -> swarm.compilations).sum();
    }

    /** Frees its vectors and operators. */
    @Override
    public void close() {
        space.close();
    }

    @Override
    public String toString() {
        return space.toString();
    }

    /** The bodies and the options. Each call throws {@link IllegalArgumentException} at once for a value out of range. */
    public static final class Builder {
        private final BoxGrid grid;
        private final List<PointBody> bodies = new ArrayList<>();
        private double[] gravity = new double[3];
        private double smoothing;
        private MethodHandles.Lookup lookup = MethodHandles.publicLookup();

        private Builder(BoxGrid grid) {
            this.grid = requireNonNull(grid, "grid");
        }

        /** One more body, which must lie in the grid. Its points are numbered after those of the bodies before it. */
        public Builder add(PointBody body) {
            for (int start = 0; start < body.positions.length; start += 3) {
                int side = grid.axes().sidePassed(body.positions, start);
                if (side >= 0) {
                    throw new IllegalArgumentException("point " + start / 3 + " of the body, at "
                            + Arrays.toString(Arrays.copyOfRange(body.positions, start, start + 3))
                            + ", lies beyond the grid's side " + BoxGrid.SIDES.get(side));
                }
            }
            bodies.add(body);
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
            if (!(share >= 0 && share <= 1)) {
                throw new IllegalArgumentException("the smoothing must be from 0 to 1, but is " + share);
            }
            smoothing = share;
            return this;
        }

        /** As {@link dev.jceed.QFunction.Builder#lookup}, for laws in a named module that does not open its package. */
        public Builder lookup(MethodHandles.Lookup caller) {
            lookup = requireNonNull(caller, "caller");
            return this;
        }

        /** Puts the points on the device and compiles every kernel that their laws need. If this fails, nothing is left. */
        public MaterialPoints build(Ceed ceed) {
            return build(ceed, Arena.global());
        }

        /** As {@link #build(Ceed)}, to be closed with the arena. */
        public MaterialPoints build(Ceed ceed, Arena arena) {
            return Workspace.build("the set of material points", ceed, arena, space -> new MaterialPoints(space, this));
        }
    }
}
