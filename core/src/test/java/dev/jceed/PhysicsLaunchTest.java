package dev.jceed;

import static dev.jceed.CompiledSnippets.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.jceed.internal.gpu.source.PhysicsSource;
import dev.jceed.internal.ir.Interpreter;
import dev.jceed.internal.vendor.ChildJvm;
import dev.jceed.testing.PhysicsCorpus;
import dev.jceed.testing.Prerequisites;
import java.io.File;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.MethodNode;

/** The ways in which a user's classes reach the JVM. */
public class PhysicsLaunchTest {
    private static final String CLASS_PATH = System.getProperty("java.class.path");
    private static final String TRIPLE = "public static Body.Of2 body() { return (x, y) -> y[0] = 3 * x[0]; }";

    private static final String MODULE_MAIN = """
            package user.app;
            import dev.jceed.*;
            import java.lang.invoke.MethodHandles;
            import java.util.function.*;
            public class Main {
              private static final double[] TABLE = {1, 2, 3};
              private record Law(double k) {}
              private enum Kind { A, B }
              public static void main(String[] args) {
                Law law = new Law(2);
                double[] local = {4, 5};
                for (boolean lookup : new boolean[] {false, true}) {
                  attempt("plain", lookup, b -> b.body((x, y) -> { assert x[0] > 0; y[0] = local[1] * Math.abs(x[0]); }));
                  attempt("table", lookup, b -> b.body((x, y) -> y[0] = TABLE[(int) x[0]]));
                  attempt("record", lookup, b -> b.body((x, y) -> y[0] = law.k()));
                  attempt("parameters", lookup, b -> b.parameters(law).body((p, x, y) -> y[0] = p.k()));
                  attempt("enum", lookup, b -> b.body((x, y) -> y[0] = (x[0] > 0 ? Kind.A : Kind.B).ordinal()));
                }
              }
              static void attempt(String name, boolean lookup, Function<QFunction.Builder, QFunction> finish) {
                QFunction.Builder builder = QFunction.named(name).input("x", 1, Eval.NONE).output("y", 1, Eval.NONE);
                try {
                  finish.apply(lookup ? builder.lookup(MethodHandles.lookup()) : builder);
                  System.out.println(name + (lookup ? " with lookup" : "") + " works");
                } catch (IllegalArgumentException e) {
                  System.out.println(e.getMessage());
                }
              }
            }
            """;

    @TempDir
    Path folder;

    /** For a user's program to call: the translated body's first output for an input of 2. */
    public static double interpret(QFunction function) {
        double[][] fields = {{2}, {0}};
        new Interpreter(
                        function.definition.physics().program(),
                        function.definition.physics().defaults())
                .run(fields);
        return fields[1][0];
    }

    /** Prints the whole corpus. */
    public static void main(String[] arguments) {
        System.out.print(corpusText());
    }

    @Test
    @Tag("extended")
    void anotherProcessPrintsTheSameSource() throws Exception {
        assertThat(ChildJvm.output(
                        ChildJvm.of(List.of("-ea"), PhysicsLaunchTest.class).start()))
                .isEqualTo(corpusText());
    }

    @Test
    @Tag("extended")
    void aClosedModuleNeedsALookupOnlyForItsFieldsAndTheRefusalNamesBothCures() throws Exception {
        List<String> lines = runModule("").lines().toList();
        assertThat(lines).hasSize(10).contains("plain works", "enum works");
        assertThat(lines.subList(1, 4))
                .allSatisfy(line -> assertThat(line)
                        .contains(
                                "module user does not open", "opens user.app to dev.jceed;", "MethodHandles.lookup()"));
        assertThat(lines.get(1)).contains("Main.java:14", "Main.TABLE");
        assertThat(lines.subList(5, 10)).allMatch(line -> line.endsWith(" with lookup works"));
    }

    @Test
    void aModuleThatOpensItsPackageNeedsNoLookup() throws Exception {
        assertThat(runModule("opens user.app to dev.jceed;").lines())
                .hasSize(10)
                .allMatch(line -> line.endsWith(" works"));
    }

    @Test
    @Tag("extended")
    void theSourceLauncherWorks() throws Exception {
        requireTool("javac");
        Path source = write(folder.resolve("Script.java"), """
                import dev.jceed.*;
                public class Script {
                  static final double[] TABLE = {1, 2, 3.5};
                  record Law(double k) { double of(double t) { return k * TABLE[(int) t]; } }
                  public static void main(String[] args) {
                    System.out.print(PhysicsLaunchTest.interpret(QFunction.named("q").parameters(new Law(3))
                        .input("x", 1, Eval.NONE).output("y", 1, Eval.NONE).body((law, x, y) -> y[0] = law.of(x[0]))));
                  }
                }
                """);
        assertThat(ChildJvm.run(ChildJvm.launcher(), "-cp", CLASS_PATH, source.toString()))
                .isEqualTo("10.5");
    }

    @Test
    @Tag("extended")
    void jshellWorksAndSeesARedefinedMethod() throws Exception {
        String show = "System.out.println(\"= \" + PhysicsLaunchTest.interpret(QFunction.named(\"q\")"
                + ".input(\"x\", 1, Eval.NONE).output(\"y\", 1, Eval.NONE).body((x, y) -> y[0] = law(x[0]))));\n";
        Path script = write(
                folder.resolve("session.jsh"),
                "import dev.jceed.*;\ndouble law(double t) { return 3 * t; }\n" + show
                        + "double law(double t) { return 5 * t; }\n" + show + "/exit\n");
        String output = ChildJvm.run(
                requireTool("jshell"),
                "-J-Djava.util.prefs.userRoot=" + folder,
                "--no-startup",
                "--class-path",
                CLASS_PATH,
                script.toString());
        assertThat(output).containsSubsequence("= 6.0", "= 10.0");
    }

    @Test
    void aClassFileNewerThanTheReaderKnowsIsRead() throws Exception {
        CompiledSnippets.compile(folder, TRIPLE, "-g");
        try (URLClassLoader loader = loadThenAlter(7, 120)) {
            assertThat(interpret(CompiledSnippets.translate(loader, "body", 1))).isEqualTo(6);
        }
    }

    @Test
    void aClassFileWithAnUnknownKindOfConstantIsRefused() throws Exception {
        CompiledSnippets.compile(folder, TRIPLE, "-g");
        try (URLClassLoader loader = loadThenAlter(10, 99)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> CompiledSnippets.translate(loader, "body", 1))
                    .withMessageContainingAll("class file of User", "--release 22");
        }
    }

    @Test
    void aClassWithNoLineNumbersIsRefusedByItsMethodsName() throws Exception {
        CompiledSnippets.compile(folder, TRIPLE.replace("y[0] =", "x[0] ="), "-g:none");
        try (URLClassLoader loader = CompiledSnippets.loader(folder)) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> CompiledSnippets.translate(loader, "body", 1))
                    .withMessageContainingAll("User.lambda$body", "a store to input 'x'");
        }
    }

    @Test
    void anAssertIsAFaultOnlyWhereAssertionsAreEnabled() throws Exception {
        CompiledSnippets.compile(
                folder,
                "public static Body.Of2 body() { return (x, y) -> { assert x[0] > 0 : \"x = \" + x[0]; }; }",
                "-g");
        for (boolean enabled : new boolean[] {true, false}) {
            try (URLClassLoader loader = CompiledSnippets.loader(folder)) {
                loader.setDefaultAssertionStatus(enabled);
                assertThat(CompiledSnippets.translate(loader, "body", 1)
                                .definition
                                .physics()
                                .program()
                                .faults())
                        .isEqualTo(enabled ? List.of("User.java:2: throws AssertionError: x = ?") : List.of());
            }
        }
    }

    /** The JVM would reject the altered file, so it gets the original, and the translator gets the altered one. */
    private URLClassLoader loadThenAlter(int offset, int value) throws Exception {
        URLClassLoader loader = CompiledSnippets.loader(folder);
        loader.loadClass("User");
        byte[] bytes = Files.readAllBytes(folder.resolve("User.class"));
        bytes[offset] = (byte) value;
        Files.write(folder.resolve("User.class"), bytes);
        return loader;
    }

    private String runModule(String opens) throws Exception {
        StringJoiner modules = new StringJoiner(File.pathSeparator);
        for (Class<?> type : List.of(QFunction.class, ClassReader.class, MethodNode.class, Nullable.class)) {
            modules.add(Path.of(type.getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString());
        }
        Path descriptor =
                write(folder.resolve("module-info.java"), "module user { requires dev.jceed; " + opens + " }");
        Path main = write(folder.resolve("user/app/Main.java"), MODULE_MAIN);
        String classes = folder.resolve("classes").toString();
        CompiledSnippets.javac("-p", modules.toString(), "-d", classes, descriptor.toString(), main.toString());
        return ChildJvm.run(
                ChildJvm.launcher(), "-ea", "-p", modules.add(classes).toString(), "-m", "user/user.app.Main");
    }

    private static String requireTool(String name) {
        Path tool = Path.of(ChildJvm.launcher()).resolveSibling(name);
        if (!Files.isExecutable(tool)) {
            throw Prerequisites.missingTool("this Java runtime has no " + name);
        }
        return tool.toString();
    }

    private static String corpusText() {
        return PhysicsCorpus.cases().stream()
                .map(body ->
                        PhysicsSource.print(body.function().definition.physics().program()))
                .collect(Collectors.joining());
    }
}
