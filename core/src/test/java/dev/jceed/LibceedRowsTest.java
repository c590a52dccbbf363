package dev.jceed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.commons.support.AnnotationSupport.findRepeatableAnnotations;
import static org.junit.platform.commons.support.AnnotationSupport.isAnnotated;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.platform.commons.annotation.Testable;
import org.junit.platform.commons.support.ReflectionSupport;

/** Holds the tags of our tests, and the page for those who port, against the list of libCEED's tests. */
class LibceedRowsTest {
    private static final Path PAGE = Path.of("..", "docs", "from-libceed.md");
    private static final Pattern ID = Pattern.compile("\\bt\\d{3}\\b");

    /** A row of a table whose first cell lists ids and whose second gives the reason. */
    private static final Pattern EXCUSE = Pattern.compile("(?m)^\\| (t\\d{3}(?:, t\\d{3})*) \\| \\S.{20,} \\|$");

    @Test
    void eachOfLibceedsTestsHasOneOfOursOrElseAReason() throws IOException {
        List<String> rows;
        try (InputStream list = LibceedRowsTest.class.getResourceAsStream("libceed-tests.txt")) {
            rows = ids(new String(list.readAllBytes(), UTF_8)).toList();
        }
        List<String> excused = EXCUSE.matcher(Files.readString(PAGE))
                .results()
                .flatMap(row -> ids(row.group(1)))
                .toList();
        Set<String> tags = tags();

        assertThat(rows.stream().filter(id -> !tags.contains(id)))
                .as("the ids that no test has as a tag, against those that %s gives a reason for", PAGE)
                .containsExactlyInAnyOrderElementsOf(excused);
        assertThat(rows).containsAll(ids(String.join(" ", tags)).toList());
    }

    private static Stream<String> ids(String text) {
        return ID.matcher(text).results().map(MatchResult::group);
    }

    private static Set<String> tags() {
        return ReflectionSupport.streamAllClassesInPackage("dev.jceed", _ -> true, name -> name.endsWith("Test"))
                .flatMap(type -> Arrays.stream(type.getDeclaredMethods()))
                .filter(method -> isAnnotated(method, Testable.class) || isAnnotated(method, Property.class))
                .flatMap(method -> Stream.of(method, method.getDeclaringClass()))
                .flatMap(element -> Stream.concat(
                        findRepeatableAnnotations(element, Tag.class).stream().map(Tag::value),
                        findRepeatableAnnotations(element, net.jqwik.api.Tag.class).stream()
                                .map(net.jqwik.api.Tag::value)))
                .collect(toSet());
    }
}
