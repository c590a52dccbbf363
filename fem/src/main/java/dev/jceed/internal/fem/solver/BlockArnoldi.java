package dev.jceed.internal.fem.solver;

import dev.jceed.CeedVector;
import dev.jceed.Norm;
import dev.jceed.fem.LinearMap;
import java.util.ArrayList;
import java.util.List;
import org.ejml.data.Complex_F64;

/** Finds the eigenvalues of greatest real part of an unsymmetric map, by the block Arnoldi method without restarts. */
public final class BlockArnoldi {
    /** The map contains a linear solve, so a remainder of Gram-Schmidt under this fraction is only that solve's error. */
    private static final double DEPENDENT = 1e-8;

    private final Workspace workspace;
    private final HaloExchange halo;
    private final LinearMap map;
    private final List<CeedVector> basis = new ArrayList<>();
    private final Hessenberg projection = new Hessenberg();

    /** @param start the first block. An eigenvalue is found at most as many times as that has vectors. */
    public BlockArnoldi(Workspace workspace, HaloExchange halo, LinearMap map, List<CeedVector> start) {
        this.workspace = workspace;
        this.halo = halo;
        this.map = map;
        start.forEach(vector -> add((input, output) -> output.copyFrom(input), vector));
    }

    /**
     * Adds blocks until the first so many eigenvalues settle, or the blocks run out.
     *
     * @param tolerance the relative change from one block to the next at which an eigenvalue has settled
     * @return the leading eigenvalues that have settled, by falling real part
     */
    public List<Complex_F64> eigenvalues(int count, double tolerance, int maxBlocks) {
        List<Complex_F64> values = List.of();
        int settled = 0;
        for (int block = 0; block < maxBlocks && settled < count; block++) {
            for (CeedVector vector : List.copyOf(basis.subList(projection.size(), basis.size()))) {
                projection.addColumn(add(map, vector));
            }
            List<Complex_F64> before = values;
            values = projection.eigenvalues();
            if (projection.size() == basis.size()) {
                // The map leaves the basis's span invariant, so the values are exact.
                return values.subList(0, Math.min(count, values.size()));
            }
            settled = 0;
            while (settled < Math.min(count, before.size())
                    && isNear(values.get(settled), before.get(settled), tolerance)) {
                settled++;
            }
        }
        return values.subList(0, settled);
    }

    private static boolean isNear(Complex_F64 a, Complex_F64 b, double tolerance) {
        return Math.hypot(a.real - b.real, Math.abs(a.imaginary) - Math.abs(b.imaginary))
                <= tolerance * a.getMagnitude();
    }

    /**
     * An eigenvector of a real eigenvalue.
     *
     * @param repeat which vector of a repeated eigenvalue to give, from 0
     */
    public CeedVector eigenvector(double value, int repeat) {
        CeedVector sum = workspace.vector(halo.distribution().length());
        sum.fill(0);
        double[] weights = projection.eigenvector(value, repeat);
        for (int i = 0; i < weights.length; i++) {
            sum.axpy(weights[i], basis.get(i));
        }
        return sum;
    }

    /** Extends the orthonormal basis to hold an image, and gives the image's coordinates in it. */
    private double[] add(LinearMap through, CeedVector source) {
        CeedVector image = workspace.vector(source.length());
        through.apply(source, image);
        double whole = halo.norm(image, Norm.TWO);
        int size = basis.size();
        double[] coordinates = new double[size + 1];
        // One pass of Gram-Schmidt loses orthogonality as the eigenvectors converge.
        for (int pass = 0; pass < 2; pass++) {
            for (int i = 0; i < size; i++) {
                double share = halo.dot(image, basis.get(i));
                image.axpy(-share, basis.get(i));
                coordinates[i] += share;
            }
        }
        double rest = halo.norm(image, Norm.TWO);
        if (rest > DEPENDENT * whole) {
            coordinates[size] = rest;
            image.scale(1 / rest);
            basis.add(image);
        }
        return coordinates;
    }
}
