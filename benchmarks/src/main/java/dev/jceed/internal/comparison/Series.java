package dev.jceed.internal.comparison;

import dev.jceed.internal.bakeoff.Case;
import dev.jceed.internal.bakeoff.Geometry;
import dev.jceed.internal.bakeoff.Layout;
import dev.jceed.internal.bakeoff.Problem;
import dev.jceed.internal.bakeoff.Size;
import dev.jceed.internal.bakeoff.Task;
import java.util.ArrayList;
import java.util.List;

/** Cases that differ in the degree alone: the work of one process of the libCEED driver. */
record Series(Problem problem, List<Integer> degrees, String size, Geometry geometry, Layout layout, Task task) {
    Series {
        if (degrees.stream().anyMatch(degree -> degree > 9)) {
            throw new IllegalArgumentException("The libCEED driver takes degrees up to 9, not " + degrees);
        }
        if (task == Task.CG) {
            throw new IllegalArgumentException("libCEED has no solver to compare with: use jceed bp --task cg");
        }
    }

    /** Every series of one size and task. With one component the two layouts are the same, so one is enough. */
    static List<Series> all(
            List<Problem> problems, List<Integer> degrees, String size, List<Geometry> geometries, Task task) {
        List<Series> all = new ArrayList<>();
        for (Geometry geometry : geometries) {
            for (Problem problem : problems) {
                all.add(new Series(problem, degrees, size, geometry, Layout.BLOCKED, task));
                if (problem.components() > 1) {
                    all.add(new Series(problem, degrees, size, geometry, Layout.INTERLEAVED, task));
                }
            }
        }
        return all;
    }

    List<Case> cases() {
        return casesAt(Size.parse(size));
    }

    List<Case> casesAt(Size other) {
        return degrees.stream()
                .map(degree -> Case.of(problem, degree, other, geometry, layout).with(task))
                .toList();
    }
}
