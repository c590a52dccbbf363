package dev.jceed.conformance;

import static dev.jceed.Eval.GRAD;
import static dev.jceed.Eval.INTERP;
import static dev.jceed.Eval.WEIGHT;
import static dev.jceed.conformance.Numbers.assertClose;

import dev.jceed.Basis;
import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Operator;
import dev.jceed.QFunction;
import dev.jceed.Quadrature;
import dev.jceed.conformance.Polynomial.Term;
import dev.jceed.testing.BackendTest;
import java.util.List;
import java.util.Random;

/** Operators whose bases have one dimension less than the space, against integrals in closed form. */
class FaceTest {
    private static final QFunction AREA = QFunction.named("area")
            .input("dx", 6, GRAD)
            .input("w", 1, WEIGHT)
            .output("v", 1, INTERP)
            .body((dx, w, v) -> {
                double nx = dx[1] * dx[5] - dx[2] * dx[4];
                double ny = dx[2] * dx[3] - dx[0] * dx[5];
                double nz = dx[0] * dx[4] - dx[1] * dx[3];
                v[0] = w[0] * Math.sqrt(nx * nx + ny * ny + nz * nz);
            });

    private final Random random = new Random(9);

    /** Enneper's surface is cubic and curved both ways, and yet its element of area is a polynomial. */
    @BackendTest
    void quadrilateralsAndTrianglesIntegrateOverACurvedSurface(Ceed ceed) {
        Polynomial x = Polynomial.of(new Term(1, 1, 0, 0), new Term(-1. / 3, 3, 0, 0), new Term(1, 1, 2, 0));
        Polynomial y = Polynomial.of(new Term(1, 0, 1, 0), new Term(-1. / 3, 0, 3, 0), new Term(1, 2, 1, 0));
        Polynomial z = Polynomial.of(new Term(1, 2, 0, 0), new Term(-1, 0, 2, 0));
        Polynomial stretch = Polynomial.of(new Term(1, 0, 0, 0), new Term(1, 2, 0, 0), new Term(1, 0, 2, 0));

        for (Basis basis :
                List.of(Basis.lagrange(2, 3, Quadrature.gauss(4)), Basis.triangle(3, Quadrature.triangleOfDegree(7)))) {
            UnitMesh mesh = new UnitMesh(basis, 3, 2);
            Polynomial density = Polynomial.random(random, 2, 3);
            Operator area = ceed.operator(AREA)
                    .active("dx", mesh.restriction(3), basis)
                    .weights("w", basis)
                    .active("v", mesh.restriction(1), basis)
                    .build();

            double[] shares = apply(ceed, area, mesh.sample(x, y, z), mesh);

            assertClose("the area", Numbers.dot(shares, Entries.filled(shares.length, 1)), 133. / 45);
            assertClose(
                    "the mass",
                    Numbers.dot(shares, mesh.sample(density)),
                    density.times(stretch).times(stretch).overBox());
        }
    }

    @BackendTest
    void aVolumesBasisAtThePointsOfAFaceGivesTheNormalDerivativeThere(Ceed ceed) {
        Basis cell = Basis.lagrange(3, 2, Quadrature.gauss(4));
        Basis face = Basis.lagrange(2, 2, Quadrature.gauss(4));
        UnitMesh layer = new UnitMesh(cell, 3, 2, 1);
        UnitMesh top = new UnitMesh(face, 3, 2);
        Polynomial u = Polynomial.random(random, 3, 2);
        Polynomial v = Polynomial.random(random, 2, 2);
        QFunction robin = QFunction.named("robin")
                .input("dx", 6, GRAD)
                .input("w", 1, WEIGHT)
                .input("u", 1, INTERP)
                .input("du", 3, GRAD)
                .output("v", 1, INTERP)
                // The layer is half as thick as the reference element.
                .body((dx, w, value, du, out) -> out[0] = w[0] * dx[0] * dx[4] * (value[0] + 2 * du[2]));
        double[] coordinates = Applied.joined(top.coordinates(), Entries.filled(top.nodeCount(), 1));
        Operator operator = ceed.operator(robin)
                .passive("dx", top.restriction(3), face, ceed.vector(coordinates))
                .weights("w", face)
                .active("u", layer.restriction(1), onTop(cell))
                .active("du", layer.restriction(1), onTop(cell))
                .active("v", top.restriction(1), face)
                .build();

        double[] result = apply(ceed, operator, layer.sample(u), top);

        assertClose(
                "the integral",
                Numbers.dot(result, top.sample(v)),
                u.plus(u.derivative(2)).onTop().times(v).overBox());
    }

    /** A hexahedron's basis at the points of the face where z is 1. */
    static Basis onTop(Basis cell) {
        Basis face = Basis.lagrange(2, cell.degree(), cell.quadrature());
        Basis end = Basis.lagrange(1, cell.degree(), Quadrature.of(1, new double[] {1}, new double[] {1}));
        double[] points = Applied.joined(DenseBasis.points(face), Entries.filled(face.pointCount(), 1));
        return Basis.h1(
                Quadrature.of(3, points, face.table(WEIGHT)),
                extruded(face, face.table(INTERP), end.table(INTERP)),
                Applied.joined(
                        extruded(face, face.table(GRAD), end.table(INTERP)),
                        extruded(face, face.table(INTERP), end.table(GRAD))));
    }

    private static double[] extruded(Basis face, double[] rows, double[] alongZ) {
        int nodes = face.nodeCount();
        double[] table = new double[rows.length * alongZ.length];
        for (int i = 0; i < table.length; i++) {
            table[i] = rows[i / nodes / alongZ.length * nodes + i % nodes] * alongZ[i / nodes % alongZ.length];
        }
        return table;
    }

    private static double[] apply(Ceed ceed, Operator operator, double[] input, UnitMesh mesh) {
        Applied.assertKeepsItsTier(ceed, operator.plan());
        CeedVector result = ceed.vector(mesh.nodeCount());
        operator.apply(ceed.vector(input), result);
        return result.toArray();
    }
}
