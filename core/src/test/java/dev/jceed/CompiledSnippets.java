package dev.jceed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.testing.Prerequisites;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;

/** Compiles a user's source text, for tests that need its exact lines, its class file, or Java that is wrong. */
final class CompiledSnippets {
    private CompiledSnippets() {}

    /** Writes a file, and the folders above it. */
    static Path write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    static void javac(String... arguments) {
        ToolProvider javac = ToolProvider.findFirst("javac")
                .orElseThrow(() -> Prerequisites.missingTool("this Java runtime has no compiler"));
        List<String> all = new ArrayList<>(List.of("-proc:none"));
        all.addAll(List.of(arguments));
        StringWriter log = new StringWriter();
        PrintWriter out = new PrintWriter(log);
        assertThat(javac.run(out, out, all.toArray(String[]::new)))
                .as("%s", log)
                .isZero();
    }

    /** Compiles the members of a class named User. They start on line 2 of User.java. */
    static void compile(Path folder, String members, String debugging) throws IOException {
        String text = "import dev.jceed.*; import java.util.*; import java.util.function.*; public class User {\n";
        Path source = write(folder.resolve("User.java"), text + members + "\n}\n");
        javac(debugging, "-cp", System.getProperty("java.class.path"), "-d", folder.toString(), source.toString());
    }

    static URLClassLoader loader(Path folder) throws IOException {
        URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()}, CompiledSnippets.class.getClassLoader());
        loader.setDefaultAssertionStatus(true);
        return loader;
    }

    /** Calls a static method of User that returns a body, and translates it with an input "x" and an output "y". */
    static QFunction translate(ClassLoader loader, String method, int size) throws ReflectiveOperationException {
        Body.Of2 body = (Body.Of2) loader.loadClass("User").getMethod(method).invoke(null);
        return QFunction.named(method)
                .input("x", size, Eval.NONE)
                .output("y", size, Eval.NONE)
                .body(body);
    }
}
