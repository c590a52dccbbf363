package examples.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.fem.LinearMap;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.foreign.Arena;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** What every scaffold has at hand. Each public method of a scaffold is a test, with an instance of its own. */
public abstract class Scaffold {
    protected Ceed ceed;
    protected Arena arena;

    private final Random random = new Random(1);
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private Path repository;
    private Path folder;

    /** Where a page's relative paths lead: to the repository's meshes, and otherwise to a temporary folder. */
    public final class WorkingFolder {
        public Path of(String path) {
            return (path.startsWith("examples/meshes/") ? repository : folder).resolve(path);
        }
    }

    final void run(Method test, Ceed ceed, Path repository, Path folder) throws Throwable {
        this.ceed = ceed;
        this.repository = repository;
        this.folder = folder;
        PrintStream out = System.out;
        System.setOut(new PrintStream(printed, true, UTF_8));
        try (Arena scope = Arena.ofConfined()) {
            arena = scope;
            test.invoke(this);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        } finally {
            System.setOut(out);
        }
    }

    /** The lines that the test has written to standard output. */
    protected final List<String> printed() {
        return printed.toString(UTF_8).lines().toList();
    }

    /** A vector of values from 0.5 to 1.5. */
    protected final CeedVector random(long length) {
        return ceed.vector(random.doubles(length, 0.5, 1.5).toArray());
    }

    protected final CeedVector product(LinearMap matrix, CeedVector x) {
        CeedVector y = ceed.vector(x.length());
        matrix.apply(x, y);
        return y;
    }

    protected static double dot(double[] x, double[] y) {
        return IntStream.range(0, x.length).mapToDouble(i -> x[i] * y[i]).sum();
    }

    protected static void assertClose(double actual, double expected, double relative) {
        assertThat(actual).isCloseTo(expected, within(relative * Math.abs(expected)));
    }

    /** The tolerance is relative to the 2-norm of the expected values, which must not be zero. */
    protected static void assertClose(double[] actual, double[] expected, double relative) {
        double norm = Math.sqrt(dot(expected, expected));
        assertThat(norm).isPositive();
        assertThat(actual).containsExactly(expected, within(relative * norm));
    }

    protected static void assertClose(CeedVector actual, CeedVector expected, double relative) {
        assertClose(actual.toArray(), expected.toArray(), relative);
    }
}
