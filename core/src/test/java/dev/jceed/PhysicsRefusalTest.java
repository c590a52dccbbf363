package dev.jceed;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class PhysicsRefusalTest {
    /** One line of a body, and two parts of the message that refuses it. */
    record Row(String statement, String construct, String rewrite) {}

    static final List<Row> ROWS = List.of(
            new Row("x[0] = 1;", "a store to input 'x'", "local copy"),
            new Row("(x[0] > 0 ? x : y)[1] = 1;", "a store to input 'x'", "local copy"),
            new Row("Arrays.fill(x, 1);", "a store to input 'x'", "local copy"),
            new Row("System.arraycopy(y, 0, x, 0, 1);", "a store to input 'x'", "local copy"),
            new Row("seen[0]++;", "a store to the captured double[] 'seen'", "is constant"),
            new Row("TABLE[0] = x[0];", "a store to the static field User.TABLE", "is constant"),
            new Row("user.calls++;", "a store to the captured User 'user'", "is constant"),
            new Row("scale = x[0];", "a store to the static field User.scale", "Write to an output"),
            new Row("y[0] = scale;", "User.scale, which is static but not final", "parameters(...)"),
            new Row("System.out.println(x[0]);", "System.out", "/cpu/self/ref"),
            new Row("y[0] = System.nanoTime();", "System.nanoTime", "cannot reach the host"),
            new Row(
                    "Integer i = (int) x[0], j = (int) (2 * x[0]); y[0] = i == j ? 1 : 0;",
                    "== on boxed values",
                    "Compare their numbers"),
            new Row("y[0] = Math.random();", "Math.random", "pass them in as a field"),
            new Row("y[0] = Arrays.stream(x).sum();", "Arrays.stream", "Write a loop"),
            new Row("y[0] = new ArrayList<Double>().size();", "new ArrayList", "Use an array"),
            new Row("y[0] = LIST.get(0);", ".get", "Use an array"),
            new Row("y[0] = Double.parseDouble(\"1\");", "Double.parseDouble", "beforehand"),
            new Row("y[0] = (\"\" + x[0]).length();", "a string that depends on data", "message"),
            new Row("y[0] = new Pair(x[0], 1).hashCode();", "a record's hashCode", "components"),
            new Row("y[0] = new double[(int) x[0]].length;", "an array whose length depends on data", "Use a constant"),
            new Row("System.arraycopy(x, 0, y, 0, (int) x[0]);", "a copy whose length depends", "Use a constant"),
            new Row("y[0] = new double[1 << 20].length;", "1048576 elements", "parameters"),
            new Row("double[] a = new double[9000]; a[(int) x[0]] = 1;", "more than 8192 elements", "shorter"),
            new Row("y[0] = HUGE[(int) x[0]];", "a constant table of more than 65536", "parameters(...)"),
            new Row("try { y[0] = x[(int) x[1]]; } catch (RuntimeException e) {}", "a catch block", "with an if"),
            new Row("synchronized (user) { y[0] = 1; }", "a synchronized block", "Remove it"),
            new Row("y[0] = outside(x[0]);", "the native method User.outside", "Write it in Java"),
            new Row("y[0] = halve(x[0]);", "calls of User.halve more than 100 deep", "as a loop"),
            new Row("y[0] = tree(20, x[0]);", "more than 100000 operations", "loops"),
            new Row("y[0] = fibonacci(45);", "more than 20000000 steps", "beforehand"),
            new Row(
                    "y[0] = LAWS[0].applyAsDouble(x[0]);",
                    "User.LAWS[0], a lambda",
                    "(DoubleUnaryOperator & Serializable)"),
            new Row("y[0] = either.applyAsDouble(x[0]);", "'either', a lambda", "inside the body"),
            new Row("y[0] = branched.applyAsDouble(x[0]);", "'branched', a lambda", "inside the body"),
            new Row(
                    "Object[] a = null; for (double t = x[0]; t < 1; t *= 2) a = new Object[] {a}; y[0] = a.length;",
                    "an ever larger structure",
                    "before the loop"),
            new Row(
                    "double[] a = y, b = y; for (double t = x[0]; t < 1; t *= 2) { a[0] += b[0] + 1; a = b = new double[1]; }",
                    "two variables may share",
                    "before the loop"),
            new Row("y[0] = x[3];", "index 3 is out of range for length 3", "order of their declaration"),
            new Row("throw new IllegalStateException(\"to do\");", "throws IllegalStateException: to do", "Correct"));

    private static final String SHARED = """
            static final double[] TABLE = {1, 2}, HUGE = new double[70000];
            static final List<Double> LIST = List.of(1.0);
            static final DoubleUnaryOperator[] LAWS = {t -> t, t -> -t};
            static double scale;
            int calls;
            record Pair(double a, double b) {}
            static native double outside(double t);
            static double halve(double t) { return t < 1 ? t : halve(t / 2); }
            static double tree(int n, double t) { return n == 0 ? t : tree(n - 1, t + 1) * tree(n - 1, t * 3); }
            static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
            public static class Early {
              static final QFunction Q = QFunction.named("early").output("y", 1, Eval.NONE).body(y -> y[0] = Early.LATE);
              static final double LATE = Math.sqrt(2);
            }
            """;
    private static final String LOCALS = "double[] seen = {0}; User user = new User();"
            + " DoubleUnaryOperator either = scale == 0 ? t -> t : t -> -t, branched;"
            + " if (scale == 0) branched = t -> 2 * t; else branched = t -> 3 * t;";

    private static URLClassLoader loader;

    @BeforeAll
    static void compile(@TempDir Path folder) throws Exception {
        StringBuilder members = new StringBuilder();
        for (int i = 0; i < ROWS.size(); i++) {
            members.append("public static Body.Of2 body%d() { %s return (x, y) -> { %s }; }\n"
                    .formatted(i, LOCALS, ROWS.get(i).statement()));
        }
        CompiledSnippets.compile(folder, members + SHARED, "-g");
        loader = CompiledSnippets.loader(folder);
    }

    @AfterAll
    static void close() throws Exception {
        if (loader != null) {
            loader.close();
        }
    }

    @ParameterizedTest
    @FieldSource("ROWS")
    void aRefusalNamesTheFileTheLineTheConstructAndARewrite(Row row) {
        int index = ROWS.indexOf(row);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> CompiledSnippets.translate(loader, "body" + index, 3))
                .withMessageStartingWith("QFunction 'body" + index + "'")
                .withMessageContainingAll("User.java:" + (index + 2) + ":", row.construct(), row.rewrite());
    }

    @Test
    void aStaticFieldThatHasNoValueYetIsNotTakenForZero() {
        assertThatThrownBy(() -> Class.forName("User$Early", true, loader))
                .cause()
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("User.java:", "Early.LATE, which has no value yet", "Declare it above");
    }
}
