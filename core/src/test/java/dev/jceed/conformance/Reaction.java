package dev.jceed.conformance;

import static dev.jceed.Eval.GRAD;
import static dev.jceed.Eval.INTERP;
import static dev.jceed.Eval.NONE;

import dev.jceed.Basis;
import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Operator;
import dev.jceed.QFunction;
import dev.jceed.Quadrature;
import dev.jceed.Restriction;
import java.lang.foreign.Arena;
import java.util.Random;

/** A nonlinear, unsymmetric residual on three quadrilaterals, with a time derivative and a passive output. */
final class Reaction {
    static final Basis FINE = Basis.lagrange(2, 2, Quadrature.gauss(3));
    static final int LENGTH = 21;

    record Rates(double kappa, double shift, int steps) {}

    private static final QFunction PHYSICS = QFunction.named("reaction")
            .parameters(new Rates(1.5, 0, 1))
            .input("u", 1, INTERP)
            .input("rate", 1, INTERP)
            .output("heat", 1, NONE)
            .input("rho", 1, NONE)
            .input("du", 2, GRAD)
            .output("v", 1, INTERP)
            .output("dv", 2, GRAD)
            .body((p, u, rate, heat, rho, du, v, dv) -> {
                heat[0] = u[0] * du[0];
                v[0] = rho[0] * (rate[0] * (2 + rate[0] * u[0]) + p.kappa() * Math.sin(u[0] + du[1]));
                dv[0] = rho[0] * (1 + u[0] * u[0]) * (du[0] + 0.3 * du[1]);
                dv[1] = p.kappa() * du[1];
            });

    final CeedVector rate;
    final CeedVector rho;
    final CeedVector heat;
    final Operator residual;

    Reaction(Ceed ceed, Random random, boolean atPoints, Arena arena) {
        Restriction nodes = nodes(FINE);
        Restriction points = atPoints ? Swarm.DATA : Restriction.strided(3, 9, 1, 27, new Restriction.Strides(1, 0, 9));
        rate = ceed.vector(Numbers.random(random, LENGTH), arena);
        rho = ceed.vector(Numbers.random(random, points.length()), arena);
        heat = ceed.vector(Numbers.random(random, points.length()), arena);
        Operator.Builder builder = ceed.operator(PHYSICS);
        residual = (atPoints ? Swarm.place(ceed, builder) : builder)
                .active("u", nodes, FINE)
                .active("du", nodes, FINE)
                .passive("rate", nodes, FINE, rate)
                .passive("rho", points, rho)
                .passive("heat", points, heat)
                .active("v", nodes, FINE)
                .active("dv", nodes, FINE)
                .build(arena);
    }

    Reaction(Ceed ceed, Random random) {
        this(ceed, random, false, Arena.global());
    }

    static Restriction nodes(Basis basis) {
        return new BoxMesh(new Random(1), basis, Swarm.CELLS, 1).interleaved(1).restriction();
    }
}
