package examples.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.jceed.Ceed;
import dev.jceed.testing.OnPlatform;
import dev.jceed.testing.Platform;
import java.io.IOException;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class ManualTest {
    /** The page that runs on the GPU platforms. The others run on the CPU's. */
    private static final String GPU_PAGE = "bridge";

    private final Path repository = Path.of("").toAbsolutePath().getParent();

    @TempDir
    Path folder;

    @TestFactory
    @OnPlatform
    @Tag("extended")
    Stream<DynamicTest> everyBlockOfJavaCompilesAndDoesWhatItsPageSays(Platform platform) throws Exception {
        List<Listing> listings = listings().stream()
                .filter(listing -> !platform.isGpu() || needsGpu(listing))
                .toList();
        URLClassLoader loader = compile(listings);
        List<DynamicTest> tests = new ArrayList<>();
        for (Listing listing : listings) {
            if (needsGpu(listing) == platform.isGpu()) {
                for (Method method : testsOf(loader.loadClass(Listing.classOf(listing.page())))) {
                    String name = listing.page().name() + ": " + method.getName();
                    tests.add(dynamicTest(name, () -> run(method, platform)));
                }
            }
        }
        assertThat(tests).isNotEmpty();
        return tests.stream();
    }

    @Test
    void aBlockWithNoPlaceInAScaffoldIsAFailure() {
        Page page =
                new Page(Path.of("new.md"), "```java\nint known;\n```\n\n- An item\n  ```java\n  int added;\n  ```\n");

        assertThatThrownBy(() -> new Listing(page, "// block: known"))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("scaffolds/new.java", "int added;");
    }

    @Test
    void everyRelativeLinkLeadsToAFileAndAHeading() throws IOException {
        assertThat(Page.all(repository).stream()
                        .flatMap(page -> page.brokenLinks().stream().map(link -> page.name() + ": " + link)))
                .isEmpty();
    }

    @Test
    void aLinkToAMissingFileOrHeadingIsFound() throws IOException {
        Path file = Files.writeString(folder.resolve("a.md"), """
                # The `Ceed`'s life
                ```sh
                # comment
                ```
                [1](#the-ceeds-life) [2](a.md#comment) ![3](b.png) [4](a.md) `x[5](y)`
                """);

        assertThat(Page.read(file).brokenLinks()).containsExactly("a.md#comment", "b.png");
    }

    @Test
    void theReadmeLinksToEveryPage() throws IOException {
        List<Page> pages = Page.all(repository);
        Page readme = pages.getFirst();

        assertThat(readme.relativeLinks().stream().map(readme::fileOf))
                .containsAll(pages.stream().skip(1).map(Page::file).toList());
    }

    private static boolean needsGpu(Listing listing) {
        return listing.page().name().equals(GPU_PAGE);
    }

    private List<Listing> listings() throws IOException {
        List<Listing> listings = new ArrayList<>();
        for (Page page : Page.all(repository)) {
            Path scaffold = repository.resolve("examples/src/test/scaffolds/" + page.name() + ".java");
            if (Files.exists(scaffold) || !page.javaBlocks().isEmpty()) {
                listings.add(new Listing(page, Files.exists(scaffold) ? Files.readString(scaffold) : ""));
            }
        }
        return listings;
    }

    /** The classes go to files, since jceed reads a lambda's bytes through its class loader. */
    private URLClassLoader compile(List<Listing> listings) throws IOException {
        Path classes = Files.createDirectory(folder.resolve("classes"));
        List<String> options =
                List.of("-proc:none", "-cp", System.getProperty("java.class.path"), "-d", classes.toString());
        StringWriter log = new StringWriter();

        boolean compiled = ToolProvider.getSystemJavaCompiler()
                .getTask(log, null, null, options, null, listings)
                .call();

        assertThat(compiled).withFailMessage(log::toString).isTrue();
        return new URLClassLoader(
                new URL[] {classes.toUri().toURL()}, getClass().getClassLoader());
    }

    private static List<Method> testsOf(Class<?> scaffold) {
        return Arrays.stream(scaffold.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers()))
                .sorted(Comparator.comparing(Method::getName))
                .toList();
    }

    private void run(Method test, Platform platform) throws Throwable {
        Scaffold scaffold = (Scaffold) test.getDeclaringClass().getConstructor().newInstance();
        try (Ceed ceed = platform.open()) {
            scaffold.run(test, ceed, repository, Files.createTempDirectory(folder, test.getName()));
        }
    }
}
