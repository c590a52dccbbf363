package dev.jceed.internal.fem.solid;

import dev.jceed.Eval;
import dev.jceed.Quadrature;
import dev.jceed.internal.fem.space.MappingJacobian;
import dev.jceed.internal.fem.space.Numbering;
import dev.jceed.internal.fem.space.Patch;
import dev.jceed.internal.fem.space.Sampler;
import java.util.Arrays;
import java.util.List;

/** Measures the small strain and the small rotation of a displacement on the host, at a few Gauss points of each cell. */
public final class CellKinematics {
    /** Receives one point. */
    public interface Visitor {
        /**
         * Called for each point of this rank's cells.
         *
         * @param volume the share of the cell's volume that the point stands for
         * @param strain the largest magnitude of a principal strain
         * @param rotation the length of half the curl, which for a small rotation is its angle in radians
         */
        void at(int cell, double volume, double strain, double rotation);
    }

    private final Numbering numbering;
    private final List<Patch> patches;

    /** For each cell, its volume and a bound on the gradient of a function whose nodal values differ by at most 1. */
    private final double[] volumes;

    private final double[] steepness;

    public CellKinematics(Numbering numbering) {
        this.numbering = numbering;
        patches = Patch.ofCells(numbering);
        int cells = patches.stream().mapToInt(Patch::size).sum();
        volumes = new double[cells];
        steepness = new double[cells];
        patches.forEach(this::measure);
    }

    private static Quadrature rule(Patch patch) {
        return patch.shape().rule(2);
    }

    private static double[] weights(Patch patch) {
        return patch.shape().basis(1, rule(patch)).table(Eval.WEIGHT);
    }

    static MappingJacobian jacobian(double[][] dx, int point) {
        double[] tangents = new double[9];
        Arrays.setAll(tangents, k -> dx[k / 3][3 * point + k % 3]);
        return new MappingJacobian(3, tangents);
    }

    private void measure(Patch patch) {
        double[] weights = weights(patch);
        int nodes = numbering.element(patch.shape()).nodeCount();
        double[] table = numbering.element(patch.shape()).basis(rule(patch)).table(Eval.GRAD);
        // The shape functions' derivatives sum to 0, so values may be taken relative to the middle of their range.
        double reference = 0;
        for (int row = 0; row < table.length; row += nodes) {
            reference = Math.max(
                    reference,
                    Arrays.stream(table, row, row + nodes).map(Math::abs).sum() / 2);
        }
        Sampler places = Sampler.ofPositions(numbering, patch, rule(patch));
        for (int element = 0; element < patch.size(); element++) {
            int cell = patch.cell(element);
            double[][] dx = places.gradients(element);
            for (int point = 0; point < weights.length; point++) {
                MappingJacobian jacobian = jacobian(dx, point);
                volumes[cell] += weights[point] * jacobian.measure;
                double sum = 0;
                for (int r = 0; r < 9; r += 3) {
                    sum += length(jacobian.inverse[r], jacobian.inverse[r + 1], jacobian.inverse[r + 2]);
                }
                steepness[cell] = Math.max(steepness[cell], reference * sum);
            }
        }
    }

    /** The volume of one of this rank's cells. */
    public double volume(int cell) {
        return volumes[cell];
    }

    /** The greatest strain at any point of any rank. */
    public double largestStrain(double[] displacement) {
        double[] largest = {0};
        visit(displacement, 0, (_, _, strain, _) -> largest[0] = Math.max(largest[0], strain));
        return numbering.mesh().ranks().max(largest[0]);
    }

    /** Skips, at little cost, the cells whose nodal values show that neither measure can exceed the threshold. */
    public void visit(double[] displacement, double threshold, Visitor visitor) {
        for (Patch patch : patches) {
            double[] weights = weights(patch);
            int[] nodes = patch.nodes(numbering);
            int each = numbering.element(patch.shape()).nodeCount();
            Sampler places = Sampler.ofPositions(numbering, patch, rule(patch));
            Sampler moves = new Sampler(numbering, patch, rule(patch), displacement);
            for (int element = 0; element < patch.size(); element++) {
                int cell = patch.cell(element);
                if (steepness[cell] * range(displacement, nodes, element * each, each) > threshold) {
                    double[][] dx = places.gradients(element);
                    double[][] du = moves.gradients(element);
                    for (int point = 0; point < weights.length; point++) {
                        MappingJacobian jacobian = jacobian(dx, point);
                        double[] h = gradient(du, point, jacobian.inverse);
                        double rotation = length(h[7] - h[5], h[2] - h[6], h[3] - h[1]) / 2;
                        visitor.at(cell, weights[point] * jacobian.measure, principalStrain(h), rotation);
                    }
                }
            }
        }
    }

    /** The diagonal of the box that holds the displacements of a cell's nodes. */
    private static double range(double[] displacement, int[] nodes, int first, int count) {
        double squares = 0;
        for (int c = 0; c < 3; c++) {
            double least = Double.POSITIVE_INFINITY;
            double greatest = Double.NEGATIVE_INFINITY;
            for (int i = first; i < first + count; i++) {
                least = Math.min(least, displacement[3 * nodes[i] + c]);
                greatest = Math.max(greatest, displacement[3 * nodes[i] + c]);
            }
            squares += (greatest - least) * (greatest - least);
        }
        return Math.sqrt(squares);
    }

    /** As {@code [component][direction]}. */
    static double[] gradient(double[][] du, int point, double[] inverse) {
        double[] h = new double[9];
        for (int k = 0; k < 9; k++) {
            for (int r = 0; r < 3; r++) {
                h[k] += du[r][3 * point + k / 3] * inverse[3 * r + k % 3];
            }
        }
        return h;
    }

    /** The largest magnitude of a principal strain, by the trigonometric solution of the characteristic equation. */
    private static double principalStrain(double[] h) {
        double mean = (h[0] + h[4] + h[8]) / 3;
        double xx = h[0] - mean;
        double yy = h[4] - mean;
        double zz = h[8] - mean;
        double xy = (h[1] + h[3]) / 2;
        double yz = (h[5] + h[7]) / 2;
        double xz = (h[2] + h[6]) / 2;
        double radius = Math.sqrt((xx * xx + yy * yy + zz * zz + 2 * (xy * xy + yz * yz + xz * xz)) / 6);
        double determinant = xx * yy * zz + 2 * xy * yz * xz - xx * yz * yz - yy * xz * xz - zz * xy * xy;
        double cosine = determinant / (2 * radius * radius * radius);
        double angle = Math.acos(Double.isNaN(cosine) ? 1 : Math.clamp(cosine, -1, 1)) / 3;
        return Math.max(mean + 2 * radius * Math.cos(angle), -mean - 2 * radius * Math.cos(angle + 2 * Math.PI / 3));
    }

    private static double length(double x, double y, double z) {
        return Math.sqrt(x * x + y * y + z * z);
    }
}
