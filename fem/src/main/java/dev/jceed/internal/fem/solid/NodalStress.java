package dev.jceed.internal.fem.solid;

import static dev.jceed.internal.fem.access.ApiAccess.API;

import dev.jceed.Quadrature;
import dev.jceed.fem.Field;
import dev.jceed.fem.Material;
import dev.jceed.fem.Space;
import dev.jceed.fem.Tensor;
import dev.jceed.internal.fem.space.Numbering;
import dev.jceed.internal.fem.space.Patch;
import dev.jceed.internal.fem.space.Sampler;
import java.util.Arrays;

/** Works out a displacement's Cauchy stress at its nodes, on the host, with six components in VTK's order. */
public final class NodalStress {
    private static final int[] ROWS = {0, 1, 2, 0, 1, 0};
    private static final int[] COLUMNS = {0, 1, 2, 1, 2, 2};
    private static final int[][] PLACES = {{0, 3, 5}, {3, 1, 4}, {5, 4, 2}};
    private static final int SIZE = 6;

    private final Materials materials;
    private final double[] sums;
    private final double[] counts;

    private NodalStress(Space space, Materials materials) {
        this.materials = materials;
        sums = new double[space.length()];
        counts = new double[space.nodeCount()];
    }

    public static Field of(Field displacement, Materials materials) {
        Space space = displacement.space().withComponents(SIZE);
        NodalStress stress = new NodalStress(space, materials);
        Patch.ofCells(API.numbering(space)).forEach(patch -> stress.add(space, patch, displacement.values()));
        API.numbering(space).sharing().times(SIZE).sum(stress.sums);
        API.numbering(space).sharing().sum(stress.counts);
        Arrays.setAll(stress.sums, i -> stress.sums[i] / Math.max(stress.counts[i / SIZE], 1));
        return space.field(stress.sums);
    }

    public static Tensor at(double[] stresses, int node) {
        return Tensor.of((i, j) -> stresses[SIZE * node + PLACES[i][j]]);
    }

    private void add(Space space, Patch patch, double[] displacement) {
        Numbering numbering = API.numbering(space);
        Quadrature rule = numbering.element(patch.shape()).nodeRule();
        Sampler places = Sampler.ofPositions(numbering, patch, rule);
        Sampler moves = new Sampler(numbering, patch, rule, displacement);

        for (int element = 0; element < patch.size(); element++) {
            Material material = materials.in(patch.cell(element));
            int[] nodes = space.cellNodes(patch.cell(element));
            double[][] dx = places.gradients(element);
            double[][] du = moves.gradients(element);
            for (int local = 0; local < nodes.length; local++) {
                double[] h = CellKinematics.gradient(du, local, CellKinematics.jacobian(dx, local).inverse);
                add(nodes[local], material, Tensor.of((c, d) -> h[3 * c + d]));
            }
        }
    }

    /** A solve keeps the quadrature points in the law's range, but a corner can lie outside it. That cell is then left out. */
    private void add(int node, Material material, Tensor gradient) {
        Tensor stress;
        try {
            stress = material.cauchyStress(gradient);
        } catch (RuntimeException _) {
            return;
        }
        if (Double.isFinite(stress.dot(stress))) {
            counts[node]++;
            for (int k = 0; k < SIZE; k++) {
                sums[SIZE * node + k] += stress.get(ROWS[k], COLUMNS[k]);
            }
        }
    }
}
