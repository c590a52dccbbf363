package dev.jceed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.conformance.FastCpu;
import dev.jceed.internal.ir.Interpreter;
import dev.jceed.internal.physics.Evaluator;
import dev.jceed.internal.physics.PhysicsBody;
import dev.jceed.internal.physics.PhysicsFault;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.ToIntBiFunction;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The property jceed.test.bodies sets how many bodies to try. */
class RandomBodyTest {
    private static final int COUNT = Integer.getInteger("jceed.test.bodies", 40);
    private static final int COMPILED = 12;
    private static final int NEIGHBOURS = 5;

    @Test
    @Tag("extended")
    void randomControlFlowGivesTheLambdasBitsFaultsAndSlopes(@TempDir Path folder) throws Exception {
        StringBuilder members = new StringBuilder(RandomBodyWriter.MEMBERS);
        for (int seed = 0; seed < COUNT; seed++) {
            members.append("public static Body.Of2 seed%d() { return %s; }\n"
                    .formatted(seed, new RandomBodyWriter(seed).body()));
        }
        CompiledSnippets.compile(folder, members.toString(), "-g");
        List<QFunction> functions = new ArrayList<>();
        try (URLClassLoader loader = CompiledSnippets.loader(folder);
                Ceed plain = FastCpu.Execution.PLAIN.open();
                Ceed generating = FastCpu.Execution.GENERATED.open()) {
            for (int seed = 0; seed < COUNT; seed++) {
                QFunction function;
                try {
                    function = CompiledSnippets.translate(loader, "seed" + seed, RandomBodyWriter.SIZE);
                } catch (IllegalArgumentException refusal) {
                    // The writer may swap two new objects in a loop and then store to one, which is a stated refusal.
                    assertThat(refusal).hasMessageContaining("two variables may share");
                    continue;
                }
                Interpreter interpreter =
                        new Interpreter(function.definition.physics().program(), new double[0]);
                compare(function, (x, y) -> interpreter.run(new double[][] {x, y}));
                compareOnTheCpu(plain, function);
                compareOnTheCpu(generating, function);
                compareDerived(function);
                functions.add(function);
            }
            assertThat(functions).hasSizeGreaterThanOrEqualTo(COUNT - COUNT / 50);
            List<QFunction> sample = functions.stream()
                    .filter(function -> function.definition.physics().program().operationCount() < 600)
                    .limit(Math.max(COMPILED, COUNT / 4))
                    .toList();
            HostCompiledPhysics compiled = new HostCompiledPhysics(
                    sample.stream()
                            .map(function -> function.definition.physics().program())
                            .toList(),
                    folder);
            sample.forEach(function -> compare(
                    function,
                    (x, y) -> compiled.run(function.definition.physics().program(), new double[0], x, y)));
        }
    }

    /** Each point goes into the first lane of a batch, beside the last few that did not fail. */
    private static void compareOnTheCpu(Ceed ceed, QFunction function) {
        int size = RandomBodyWriter.SIZE;
        Restriction points = Restriction.pointData(NEIGHBOURS, 1, size);
        Operator operator =
                ceed.operator(function).active("x", points).active("y", points).build();
        CeedVector in = ceed.vector(points);
        CeedVector out = ceed.vector(points);
        List<double[]> good = new ArrayList<>();
        compare(function, (x, y) -> {
            double[][] batch = new double[NEIGHBOURS][];
            Arrays.setAll(batch, lane -> lane == 0 || lane > good.size() ? x : good.get(good.size() - lane));
            in.copyFrom(Points.join(batch));
            // Only a sum with negative zero leaves every value as it is.
            out.fill(-0.0);
            try {
                operator.add(in, out);
            } catch (PhysicsException e) {
                String fault = e.getMessage().split(" failed: ", 2)[1];
                return function.definition.physics().program().faults().indexOf(fault) + 1;
            }
            good.add(x);
            System.arraycopy(out.toArray(), 0, y, 0, size);
            return 0;
        });
    }

    private static void compareDerived(QFunction function) {
        PhysicsBody physics = function.definition.physics();
        Interpreter copy = new Interpreter(physics.withoutOutputs(List.of()).program(), new double[0]);
        compare(function, (x, y) -> copy.run(new double[][] {x, y}));
        PhysicsBody jacobian = Points.jacobian(function);
        PhysicsBody matrix = Points.matrix(jacobian);
        Random random = new Random(2);
        int size = RandomBodyWriter.SIZE;
        for (int column = 0; column < size; column++) {
            double[] x = random.doubles(size, -3, 3).toArray();
            double[] unit = new double[size];
            unit[column] = 1;
            if (copy.fault(new double[][] {x, new double[size]}) != 0) {
                continue;
            }
            double[] y = Points.evaluate(physics, x);
            double[] dy = Points.evaluate(jacobian, x, unit);
            double[] entries = Points.evaluate(matrix, x);
            double[] ahead = Points.evaluate(physics, Points.along(x, 1e-7, unit));
            double[] behind = Points.evaluate(physics, Points.along(x, -1e-7, unit));
            for (int row = 0; row < size; row++) {
                double slope = (ahead[row] - behind[row]) / 2e-7;
                // A difference says nothing across a jump, or of a value so large that it swallows the step.
                if (Math.abs(y[row]) < 1e3 && Math.abs(ahead[row] - 2 * y[row] + behind[row]) < 1e-11) {
                    Offset<Double> tolerance = Offset.offset(1e-4 * (1 + Math.abs(slope)));
                    assertThat(dy[row]).as(function.name()).isCloseTo(slope, tolerance);
                    assertThat(entries[size * row + column]).as(function.name()).isCloseTo(slope, tolerance);
                }
            }
        }
    }

    private static void compare(QFunction function, ToIntBiFunction<double[], double[]> translation) {
        PhysicsBody physics = function.definition.physics();
        Evaluator lambda = physics.evaluator(new double[0]);
        Random random = new Random(1);
        for (int point = 0; point < 40; point++) {
            double[] x = random.doubles(RandomBodyWriter.SIZE, -3, 3).toArray();
            double[] expected = new double[x.length];
            double[] actual = new double[x.length];
            int fault = translation.applyAsInt(x, actual);
            String where = function.name() + " at " + Arrays.toString(x);
            try {
                lambda.evaluate(new double[][] {x, expected});
                assertThat(fault).as(where).isZero();
                assertThat(Arrays.toString(actual)).as(where).isEqualTo(Arrays.toString(expected));
            } catch (PhysicsFault thrown) {
                assertThat(thrown).as(where).hasCauseInstanceOf(Throwable.class);
                assertThat(fault).as(where).isPositive();
                assertThat(physics.program().faults().get(fault - 1)).as(where).isEqualTo(thrown.getMessage());
            }
        }
    }
}
