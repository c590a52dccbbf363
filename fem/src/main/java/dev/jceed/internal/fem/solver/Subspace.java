package dev.jceed.internal.fem.solver;

import dev.jceed.CeedVector;
import dev.jceed.EntryList;
import dev.jceed.Norm;
import dev.jceed.fem.Convergence.Outcome;
import dev.jceed.fem.ConvergenceException;
import dev.jceed.fem.LinearMap;
import dev.jceed.internal.fem.loop.CeedLoops;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;
import org.ejml.data.DMatrixRMaj;

/**
 * An M-orthonormal basis, and the projection of K on it. It keeps no products with K or M: those would triple the memory and
 * the cost of a rotation, and drift from the true ones.
 */
public final class Subspace {
    /** A vector is taken once a pass of Gram-Schmidt removes no more than this share of its squared norm. */
    private static final double CLEAN = 1e-4;

    /** What is left of a squared norm below this share is rounding. */
    private static final double DEPENDENT = 1e-26;

    private static final int MOST_PASSES = 4;
    private static final int BATCH = 32;

    /** A pair's Rayleigh quotient, and the 2-norms of K x - λ M x and of M x. */
    record Measure(double value, double residual, double massNorm) {}

    private final HaloExchange halo;
    private final Workspace workspace;
    private final LinearMap stiffness;
    private final LinearMap mass;
    private final EntryList fixed;
    private final SplittableRandom random;
    private final Deque<CeedVector> spare = new ArrayDeque<>();
    private final CeedVector probe;
    private final CeedVector product;
    private final CeedVector residual;
    private final CeedVector scalars;
    private List<CeedVector> basis = new ArrayList<>();

    /** Row i has the entries up to the diagonal. */
    private final List<double[]> projected = new ArrayList<>();

    /** Both maps must give zero at the fixed entries. */
    public Subspace(Workspace workspace, HaloExchange halo, LinearMap stiffness, LinearMap mass, EntryList fixed) {
        this.halo = halo;
        random = halo.random();
        this.workspace = workspace;
        this.stiffness = stiffness;
        this.mass = mass;
        this.fixed = fixed;
        product = take();
        residual = take();
        probe = take();
        scalars = workspace.vector(BATCH);
        halo.randomize(probe, random);
    }

    int size() {
        return basis.size();
    }

    public CeedVector vector(int index) {
        return basis.get(index);
    }

    /** 1 or -1, so that a vector times its sign does not depend on the backend's rounding. */
    public double sign(int index) {
        return halo.dot(vector(index), probe) < 0 ? -1 : 1;
    }

    private CeedVector take() {
        return spare.isEmpty() ? workspace.vector(halo.distribution().length()) : spare.pop();
    }

    boolean addRandom() {
        CeedVector vector = take();
        halo.randomize(vector, random);
        return add(vector);
    }

    /** The preconditioned residual of the vector that was measured last, to be added. */
    CeedVector correction(LinearMap preconditioner) {
        CeedVector vector = take();
        preconditioner.apply(residual, vector);
        return vector;
    }

    /** Takes ownership of the vector, and adds its part that is M-orthogonal to the basis. Returns false if there is none. */
    boolean add(CeedVector vector) {
        vector.fill(0, fixed);
        if (!orthonormalize(vector)) {
            spare.push(vector);
            return false;
        }
        basis.add(vector);
        stiffness.apply(vector, product);
        projected.add(productsWith(product, 0));
        return true;
    }

    private boolean orthonormalize(CeedVector vector) {
        double length = finite(halo.norm(vector, Norm.TWO));
        if (length < Double.MIN_NORMAL) {
            return false;
        }
        vector.scale(1 / length);
        double first = 0;
        for (int pass = 0; pass < MOST_PASSES; pass++) {
            mass.apply(vector, product);
            double square = finite(halo.dot(vector, product));
            first = pass == 0 ? square : first;
            if (square < -Math.ulp(first) || (first == 0 && basis.isEmpty())) {
                throw new ConvergenceException(
                        Outcome.INDEFINITE_MATRIX, "the eigensolver found that the mass is not positive definite");
            }
            if (square <= DEPENDENT * first) {
                return false;
            }
            double[] shares = productsWith(product, 0);
            double removed = 0;
            for (int j = 0; j < shares.length; j++) {
                removed += shares[j] * shares[j];
                shares[j] = -shares[j];
            }
            BlockLoops.multiply(basis, DMatrixRMaj.wrap(shares.length, 1, shares), List.of(vector), true);
            if (removed <= CLEAN * square) {
                vector.scale(1 / Math.sqrt(square - removed));
                return true;
            }
        }
        return false;
    }

    /** The dot products with the basis from one vector on. On one rank the host waits once for a batch of them. */
    private double[] productsWith(CeedVector vector, int first) {
        double[] products = new double[size() - first];
        for (int done = 0; done < products.length; done += BATCH) {
            double[] batch = new double[Math.min(BATCH, products.length - done)];
            scalars.fill(0);
            for (int k = 0; k < batch.length; k++) {
                halo.dot(vector(first + done + k), vector, scalars, k);
            }
            CeedLoops.vector(scalars).fetch(batch);
            for (int k = 0; k < batch.length; k++) {
                products[done + k] = finite(batch[k]);
            }
        }
        return products;
    }

    /** Computes a vector's residual, and its column of the projection from the diagonal down. */
    Measure measure(int index) {
        CeedVector x = vector(index);
        stiffness.apply(x, residual);
        double[] column = productsWith(residual, index);
        for (int row = index; row < size(); row++) {
            projected.get(row)[index] = column[row - index];
        }
        mass.apply(x, product);
        double value = projected.get(index)[index] / halo.dot(x, product);
        residual.axpy(-value, product);
        return new Measure(value, finite(halo.norm(residual, Norm.TWO)), halo.norm(product, Norm.TWO));
    }

    /** The 2-norm of the residual that an error in the last bit of each entry of a vector causes. */
    double rounding(int index) {
        CeedVector errors = take();
        errors.pointwiseProduct(vector(index), probe);
        stiffness.apply(errors, product);
        spare.push(errors);
        return Math.ulp(1.0) * halo.norm(product, Norm.TWO);
    }

    /** By how much rounding moves a vector's Rayleigh quotient, from that of a multiple of the vector. */
    double quotientRounding(int index) {
        CeedVector multiple = take();
        multiple.scale(Math.PI, vector(index));
        stiffness.apply(multiple, product);
        double quotient = halo.dot(multiple, product) / (Math.PI * Math.PI);
        spare.push(multiple);
        return Math.abs(quotient - projected.get(index)[index]);
    }

    /**
     * The residual of the vector that was measured last over M x, both in the preconditioner's norm. That norm gives
     * little weight to the rough part of a residual, which is where rounding errors lie and which hardly moves an
     * eigenvalue.
     */
    double smoothResidual(int index, LinearMap preconditioner) {
        mass.apply(vector(index), product);
        CeedVector smooth = take();
        preconditioner.apply(product, smooth);
        double reference = halo.dot(product, smooth);
        preconditioner.apply(residual, smooth);
        double square = halo.dot(residual, smooth);
        spare.push(smooth);
        return Math.sqrt(Math.abs(square / reference));
    }

    /** As {@link HaloExchange#asymmetry}, for K and for M. */
    public double[] asymmetries() {
        halo.randomize(residual, halo.random().split());
        residual.fill(0, fixed);
        CeedVector other = take();
        other.copyFrom(probe);
        other.fill(0, fixed);
        double[] both = {
            halo.asymmetry(stiffness, residual, other, product), halo.asymmetry(mass, residual, other, product)
        };
        spare.push(other);
        return both;
    }

    DMatrixRMaj projection() {
        DMatrixRMaj matrix = new DMatrixRMaj(size(), size());
        for (int i = 0; i < size(); i++) {
            for (int j = 0; j <= i; j++) {
                matrix.set(i, j, projected.get(i)[j]);
                matrix.set(j, i, projected.get(i)[j]);
            }
        }
        return matrix;
    }

    /** Replaces the vectors by the combinations in these orthonormal columns, on which K has that projection. */
    void rotate(DMatrixRMaj columns, DMatrixRMaj projection) {
        List<CeedVector> rotated = new ArrayList<>();
        projected.clear();
        for (int j = 0; j < columns.numCols; j++) {
            rotated.add(take());
            double[] row = new double[j + 1];
            System.arraycopy(projection.data, projection.getIndex(j, 0), row, 0, row.length);
            projected.add(row);
        }
        BlockLoops.multiply(basis, columns, rotated, false);
        spare.addAll(basis);
        basis = rotated;
    }

    private static double finite(double value) {
        if (!Double.isFinite(value)) {
            throw new ConvergenceException(Outcome.NOT_FINITE, "the eigensolver " + Outcome.NOT_FINITE.phrase());
        }
        return value;
    }
}
