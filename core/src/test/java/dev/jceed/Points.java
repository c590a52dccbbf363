package dev.jceed;

import dev.jceed.internal.ir.Op;
import dev.jceed.internal.ir.Program;
import dev.jceed.internal.ir.Statement;
import dev.jceed.internal.physics.PhysicsBody;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;

/** Physics at one point, with its inputs end to end in one array and its outputs in another. */
final class Points {
    private Points() {}

    static double[] evaluate(PhysicsBody physics, double[]... pieces) {
        double[] inputs = join(pieces);
        List<double[]> fields = new ArrayList<>();
        List<double[]> outputs = new ArrayList<>();
        int offset = 0;
        for (Program.Port port : physics.program().ports()) {
            if (port.output()) {
                outputs.add(new double[port.size()]);
                fields.add(outputs.getLast());
            } else {
                fields.add(Arrays.copyOfRange(inputs, offset, offset + port.size()));
                offset += port.size();
            }
        }
        physics.evaluator(physics.defaults()).evaluate(fields.toArray(double[][]::new));
        return join(outputs.toArray(double[][]::new));
    }

    static double[] join(double[]... pieces) {
        return Arrays.stream(pieces).flatMapToDouble(Arrays::stream).toArray();
    }

    static double[] random(RandomGenerator random, int size) {
        return random.doubles(size, -1, 1).toArray();
    }

    static double[] along(double[] x, double step, double[] direction) {
        double[] moved = new double[x.length];
        Arrays.setAll(moved, i -> x[i] + step * direction[i]);
        return moved;
    }

    /** The Jacobian of physics with one input and then one output. */
    static PhysicsBody jacobian(QFunction function) {
        return function.definition.physics().linearize(List.of(0), List.of(1), List.of());
    }

    /** Physics for every entry of such a Jacobian, row by row. */
    static PhysicsBody matrix(PhysicsBody jacobian) {
        List<List<PhysicsBody.Entry>> slots = new ArrayList<>();
        List<Program.Port> ports = jacobian.program().ports();
        for (int row = 0; row < ports.get(2).size(); row++) {
            for (int column = 0; column < ports.get(1).size(); column++) {
                slots.add(List.of(new PhysicsBody.Entry(2, row, 1, column)));
            }
        }
        return jacobian.coefficients(List.of(1), List.of(slots));
    }

    static long count(PhysicsBody physics, Op op) {
        return physics.program().statements().stream()
                .filter(statement -> statement instanceof Statement.Compute compute && compute.op() == op)
                .count();
    }
}
