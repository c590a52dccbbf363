package dev.jceed.internal.workloads;

import dev.jceed.internal.bakeoff.CubeMesh;
import dev.jceed.internal.bakeoff.Layout;
import dev.jceed.internal.bakeoff.Problem;
import dev.jceed.internal.bakeoff.Size;
import java.util.List;
import java.util.Random;

/** The workloads, as docs/command-line.md defines them. */
public enum Workload {
    QUADRILATERALS_2("2D Laplace", 2),
    QUADRILATERALS_6("2D Laplace", 6),
    TETRAHEDRA_2("Laplace on tetrahedra", 2),
    TETRAHEDRA_3("Laplace on tetrahedra", 3),
    JACOBIAN_2("Neo-Hookean Jacobian", 2),
    JACOBIAN_3("Neo-Hookean Jacobian", 3),
    POINT_MASS("Mass of points", 2),
    SHUFFLED("Shuffled BP3", 4),
    /** Its parts are small whatever size is asked for. */
    COMPOSITE("16 parts of 64 elements of BP3", 4);

    private static final long SEED = 2718;
    private static final int FEWEST_POINTS = 8;
    private static final int MOST_POINTS = 27;

    private final String title;
    private final int degree;

    Workload(String title, int degree) {
        this.title = title;
        this.degree = degree;
    }

    /** With one component the two layouts are the same. */
    public List<Layout> layouts() {
        return this == JACOBIAN_2 || this == JACOBIAN_3 ? List.of(Layout.values()) : List.of(Layout.BLOCKED);
    }

    public WorkloadInstance pose(Size.Target size, Layout layout) {
        boolean solid = this == JACOBIAN_2 || this == JACOBIAN_3;
        CubeMesh box = size.box(solid ? Problem.BP4 : Problem.BP3, degree);
        int planeSide = (int) Math.max(1, Math.round((Math.sqrt(size.unknowns()) - 1) / degree));
        Cells cells =
                switch (this) {
                    case QUADRILATERALS_2, QUADRILATERALS_6 -> Cells.quadrilaterals(planeSide, degree, degree + 2);
                    case TETRAHEDRA_2, TETRAHEDRA_3 -> Cells.tetrahedra(box, degree);
                    case JACOBIAN_2, JACOBIAN_3, POINT_MASS -> Cells.hexahedra(box, degree, degree + 1);
                    case SHUFFLED -> Cells.hexahedra(box, degree, degree + 2).shuffled(new Random(SEED));
                    case COMPOSITE -> Cells.hexahedra(new CubeMesh(8, 8, 16), degree, degree + 2);
                };
        Physics physics =
                switch (this) {
                    case JACOBIAN_2, JACOBIAN_3 -> new Physics.Elasticity(displacement(box.x() * degree + 1, layout));
                    case POINT_MASS -> scatter(cells.count());
                    default -> new Physics.Laplace(this == COMPOSITE ? 16 : 1);
                };
        return new WorkloadInstance(physics, cells, layout);
    }

    /** Smooth over a cube of so many nodes a side, so that the strain stays moderate on any mesh. */
    private static double[] displacement(int side, Layout layout) {
        return layout.tabulate(side * side * side, 3, (node, component) -> {
            int x = node % side;
            int y = node / side % side;
            int z = node / side / side;
            return 0.05 * Math.sin(component + (3.0 * x + 2.0 * y + z) / (side - 1));
        });
    }

    private static Physics scatter(int cells) {
        Random random = new Random(SEED);
        int[] starts = new int[cells + 1];
        for (int cell = 0; cell < cells; cell++) {
            starts[cell + 1] = Math.addExact(starts[cell], random.nextInt(FEWEST_POINTS, MOST_POINTS + 1));
        }
        long points = starts[cells];
        return new Physics.PointMass(
                starts,
                random.doubles(3 * points, -1, 1).toArray(),
                random.doubles(points, 0.5, 1.5).toArray());
    }

    @Override
    public String toString() {
        return title + " at degree " + degree;
    }
}
