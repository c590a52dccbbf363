package dev.jceed.conformance;

import static dev.jceed.conformance.Numbers.assertClose;
import static dev.jceed.conformance.Numbers.dot;

import dev.jceed.Basis;
import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.Gallery;
import dev.jceed.QFunction;
import dev.jceed.Quadrature;
import dev.jceed.Restriction;
import dev.jceed.testing.BackendTest;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Tag;

/** Linear functions lie in the space of a curved mesh, and with these rules their integrals over it are exact. */
class GalleryOperatorsTest {
    private final Random random = new Random(5);

    @BackendTest
    @Tag("t500")
    @Tag("t501")
    @Tag("t410")
    @Tag("t506")
    void oneMassFunctionGivesTheFirstMomentOfALineWithEitherRule(Ceed ceed) {
        QFunction mass = Gallery.mass(1);
        checkMass(ceed, mass, Basis.lagrange(1, 4, Quadrature.gauss(8)), 1, 15);
        checkMass(ceed, mass, Basis.lagrange(1, 4, Quadrature.gauss(24)), 1, 15);
    }

    @BackendTest
    @Tag("t414")
    @Tag("t502")
    void massGivesTheFirstMomentsOfEachComponentOnCurvedCells(Ceed ceed) {
        checkMass(ceed, Gallery.mass(2), Basis.lagrange(2, 3, Quadrature.gauss(5)), 2, 3, 2);
        checkMass(ceed, Gallery.mass(3), Basis.lagrange(3, 2, Quadrature.gauss(4)), 3, 3, 2, 2);
    }

    @BackendTest
    @Tag("t415")
    void poissonGivesTheProductOfTwoGradientsTimesTheVolume(Ceed ceed) {
        checkPoisson(ceed, Basis.lagrange(1, 3, Quadrature.gauss(4)), 3, 7);
        checkPoisson(ceed, Basis.lagrange(2, 3, Quadrature.gaussLobatto(5)), 2, 2, 3);
        checkPoisson(ceed, Basis.lagrange(3, 1, Quadrature.gauss(3)), 3, 2, 3, 3);
    }

    private void checkMass(Ceed ceed, QFunction mass, Basis basis, int components, int... cells) {
        BoxMesh mesh = new BoxMesh(random, basis, cells);
        Restriction nodes = mesh.interleaved(components).restriction();
        Restriction points = Restriction.pointData(mesh.elements(), basis.pointCount(), 1);
        double[][] gradients = gradients(basis, components);
        CeedVector v = ceed.vector(nodes);

        ceed.operator(mass)
                .active("u", nodes, basis)
                .passive("qdata", points, geometry(ceed, Gallery.massBuild(basis.dimension()), mesh, basis, points))
                .active("v", nodes, basis)
                .build()
                .apply(ceed.vector(mesh.linear(gradients)), v);

        double[] sums = new double[components];
        double[] values = v.toArray();
        for (int i = 0; i < values.length; i++) {
            sums[i % components] += values[i];
        }
        double[] moments = Arrays.stream(gradients)
                .mapToDouble(gradient -> mesh.volume() * dot(gradient, mesh.centroid()))
                .toArray();
        assertClose("the moments with a " + basis, sums, moments);
    }

    private void checkPoisson(Ceed ceed, Basis basis, int components, int... cells) {
        int dimension = basis.dimension();
        BoxMesh mesh = new BoxMesh(random, basis, cells);
        Restriction nodes = mesh.interleaved(components).restriction();
        Restriction points =
                Restriction.pointData(mesh.elements(), basis.pointCount(), dimension * (dimension + 1) / 2);
        double[][] trial = gradients(basis, components);
        double[][] test = gradients(basis, components);
        CeedVector v = ceed.vector(nodes);

        ceed.operator(Gallery.poisson(dimension, components))
                .active("du", nodes, basis)
                .passive("qdata", points, geometry(ceed, Gallery.poissonBuild(dimension), mesh, basis, points))
                .active("dv", nodes, basis)
                .build()
                .apply(ceed.vector(mesh.linear(trial)), v);

        double energy = 0;
        for (int c = 0; c < components; c++) {
            energy += mesh.volume() * dot(test[c], trial[c]);
        }
        assertClose("the energy with a " + basis, dot(mesh.linear(test), v.toArray()), energy);
    }

    private double[][] gradients(Basis basis, int components) {
        double[][] gradients = new double[components][];
        Arrays.setAll(gradients, _ -> Numbers.random(random, basis.dimension()));
        return gradients;
    }

    private static CeedVector geometry(Ceed ceed, QFunction build, BoxMesh mesh, Basis basis, Restriction points) {
        CeedVector qdata = ceed.vector(points);
        ceed.operator(build)
                .active("dx", mesh.interleaved(basis.dimension()).restriction(), basis)
                .weights("weights", basis)
                .active("qdata", points)
                .build()
                .apply(ceed.vector(mesh.coordinates()), qdata);
        return qdata;
    }
}
