package dev.jceed.internal.fem.plot;

import dev.jceed.internal.fem.mesh.EntitySet;
import dev.jceed.internal.fem.mesh.Shape;
import dev.jceed.internal.fem.ranks.Collectives;
import dev.jceed.internal.fem.sample.Nodal;
import dev.jceed.internal.fem.sample.Steps;
import dev.jceed.internal.fem.space.Patch;
import dev.jceed.internal.fem.space.Sampler;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Cells in 2D or faces in 3D, as flat triangles that are small enough to look curved. None of them is stored. */
final class Surface {
    /** The entries of a corner: where it is seen, and the field there. */
    static final int RIGHT = 0;

    static final int UP = 1;
    static final int NEAR = 2;
    static final int LEVEL = 3;

    interface Triangles {
        /** Takes one triangle of an element. The cells or faces are counted from 1. */
        void accept(int element, double[] a, double[] b, double[] c);
    }

    private final Nodal field;
    private final List<Nodal> position;
    private final View view;
    private final List<Patch> patches;
    private final int divisions;
    private final Collectives ranks;

    /** The global number of elements. */
    final long elementCount;

    private final int elementsBefore;

    /** @param position the fields whose sum is each point's position */
    Surface(Nodal field, List<Nodal> position, View view, EntitySet members) {
        this.field = field;
        this.position = position;
        this.view = view;
        patches = Patch.of(field.numbering(), members);
        ranks = field.numbering().mesh().ranks();
        elementCount = ranks.count(members.size());
        elementsBefore = Math.toIntExact(ranks.before(members.size()));
        // About 200 triangles across the picture, and up to 800 where the degree asks for them.
        double across = Math.sqrt((double) elementCount);
        int degree = field.numbering().degree();
        divisions = (int) Math.ceil(Math.min(64, Math.max(200 / across, Math.min(degree, 800 / across))));
    }

    /** A scalar itself, or the length of a vector. */
    static double level(double[] values, int point, int components) {
        double squares = 0;
        for (int i = point * components; i < (point + 1) * components; i++) {
            squares += values[i] * values[i];
        }
        return components == 1 ? values[point] : Math.sqrt(squares);
    }

    /** The range of each entry of the corners. */
    Range[] extent() {
        Range[] ranges = {Range.EMPTY, Range.EMPTY, Range.EMPTY, Range.EMPTY};
        forEach((_, a, b, c) -> {
            for (int i = 0; i < ranges.length; i++) {
                ranges[i] = ranges[i].with(a[i]).with(b[i]).with(c[i]);
            }
        });
        Arrays.setAll(ranges, i -> ranges[i].over(ranks));
        return ranges;
    }

    void forEach(Triangles triangles) {
        int count = elementsBefore;
        for (Patch patch : patches) {
            Sampler values = field.sampler(patch, divisions);
            List<Sampler> places = position.stream()
                    .map(part -> part.sampler(patch, divisions))
                    .toList();
            int[] corners = triangles(patch.shape());
            for (int element = 0; element < patch.size(); element++) {
                double[][] points = sample(values, places, element);
                count++;
                for (int i = 0; i < corners.length; i += 3) {
                    triangles.accept(count, points[corners[i]], points[corners[i + 1]], points[corners[i + 2]]);
                }
            }
        }
    }

    private double[][] sample(Sampler values, List<Sampler> places, int element) {
        double[][] points = new double[values.pointCount()][LEVEL + 1];
        double[] sampled = values.values(element);
        for (int point = 0; point < points.length; point++) {
            points[point][LEVEL] = level(sampled, point, field.components());
        }
        for (Sampler part : places) {
            double[] place = part.values(element);
            int dimension = place.length / points.length;
            for (int i = 0; i < place.length; i++) {
                for (int screen = RIGHT; screen <= NEAR; screen++) {
                    points[i / dimension][screen] += view.share(screen, i % dimension) * place[i];
                }
            }
        }
        return points;
    }

    private int[] triangles(Shape shape) {
        Steps steps = new Steps(shape, divisions);
        IntStream.Builder corners = IntStream.builder();
        for (int y = 0; y < divisions; y++) {
            for (int x = 0; x < divisions && steps.at(x + 1, y, 0) >= 0; x++) {
                corners.add(steps.at(x, y, 0)).add(steps.at(x + 1, y, 0)).add(steps.at(x, y + 1, 0));
                if (steps.at(x + 1, y + 1, 0) >= 0) {
                    corners.add(steps.at(x + 1, y, 0)).add(steps.at(x + 1, y + 1, 0));
                    corners.add(steps.at(x, y + 1, 0));
                }
            }
        }
        return corners.build().toArray();
    }
}
