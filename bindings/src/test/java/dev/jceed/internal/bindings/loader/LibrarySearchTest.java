package dev.jceed.internal.bindings.loader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibrarySearchTest {
    @TempDir
    Path root;

    private static LibrarySearch search(Map<String, String> properties, Map<String, String> variables) {
        return new LibrarySearch("toy", List.of("TOY_HOME"), List.of("/no/usual"), properties::get, variables::get);
    }

    private static List<String> failure(LibrarySearch search) {
        Throwable failure = catchThrowable(() -> search.find("toy", List.of("libjceedtoy.so"), SharedLibrary::open));
        assertThat(failure).isInstanceOf(LibraryException.class);
        return failure.getMessage().lines().map(String::strip).toList();
    }

    @Test
    void aFailureListsEveryUsualPlaceInOrder() {
        List<String> lines = failure(search(Map.of(), Map.of("TOY_HOME", "/no/home", "LD_LIBRARY_PATH", "/no/ld::")));

        assertThat(lines.getFirst()).contains("No usable toy", "JCEED_TOY_PATH", "jceed.toy.path");
        assertThat(lines.stream().skip(1).map(line -> line.substring(0, line.indexOf(':'))))
                .containsExactly(
                        "/no/home/libjceedtoy.so",
                        "/no/home/lib/libjceedtoy.so",
                        "/no/home/lib64/libjceedtoy.so",
                        "/no/ld/libjceedtoy.so",
                        "libjceedtoy.so through the system's loader",
                        "/no/usual/libjceedtoy.so",
                        "/no/usual/lib/libjceedtoy.so",
                        "/no/usual/lib64/libjceedtoy.so");
    }

    @Test
    void aChosenPathIsTheOnlyPlaceSearchedAndThePropertyBeatsTheVariable() {
        Map<String, String> variables = Map.of("JCEED_TOY_PATH", "/no/a:/no/b", "TOY_HOME", "/no/home");

        assertThat(String.join("\n", failure(search(Map.of("jceed.toy.path", ""), variables))))
                .contains("JCEED_TOY_PATH is set", "/no/a/lib64/", "/no/b/lib/")
                .doesNotContain("/no/home", "/no/usual", "loader");
        assertThat(String.join("\n", failure(search(Map.of("jceed.toy.path", "/no/c"), variables))))
                .contains("jceed.toy.path is set", "/no/c/libjceedtoy.so")
                .doesNotContain("/no/a");
    }

    @Test
    void anEarlierFolderBeatsANewerNameAndARefusedFileIsPassedOver() throws IOException {
        for (String file : List.of("a/lib/new", "b/old", "c/new")) {
            Files.createDirectories(root.resolve(file).getParent());
            Files.createFile(root.resolve(file));
        }
        LibrarySearch search = search(Map.of("jceed.toy.path", root + "/a:" + root + "/b:" + root + "/c"), Map.of());

        String found = search.find("toy", List.of("new", "old"), file -> {
            if (file.endsWith("a/lib/new")) {
                throw new LibraryException("unfit");
            }
            return file;
        });
        assertThat(found).isEqualTo(root + "/b/old");
    }

    @Test
    void theSystemsLoaderTellsWhereItFoundALibrary() {
        SharedLibrary found = search(Map.of(), Map.of()).find("libm", List.of("libm.so.6"), SharedLibrary::open);

        assertThat(found.fileOf("lgamma")).isAbsolute().exists().hasFileName("libm.so.6");
        assertThatThrownBy(() -> found.query("toyVersion", 1)).hasMessage("lacks the function toyVersion");
    }
}
