package examples.manual;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown file of the manual. */
record Page(Path file, String text) {
    /** Its groups are the indent, the language and the content. */
    private static final Pattern FENCE = Pattern.compile("(?ms)^( *)``` *(\\w*)[^\\n]*\\n(.*?)^\\1```$");

    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");
    private static final Pattern LINK = Pattern.compile("]\\(([^)\\s]+)\\)");

    /** The README, and then the pages under docs. */
    static List<Page> all(Path repository) throws IOException {
        try (Stream<Path> files = Files.list(repository.resolve("docs"))) {
            return Stream.concat(
                            Stream.of(repository.resolve("README.md")),
                            files.filter(file -> file.toString().endsWith(".md"))
                                    .sorted())
                    .map(Page::read)
                    .toList();
        }
    }

    static Page read(Path file) {
        try {
            return new Page(file, Files.readString(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Such as {@code material-points}. */
    String name() {
        return file.getFileName().toString().replaceFirst("\\.md$", "");
    }

    List<String> javaBlocks() {
        return FENCE.matcher(text)
                .results()
                .filter(fence -> fence.group(2).equalsIgnoreCase("java"))
                .map(fence -> fence.group(3))
                .toList();
    }

    /** The targets of its links and pictures, less those on the web. */
    List<String> relativeLinks() {
        return LINK.matcher(prose().replaceAll("`[^`\\n]*`", ""))
                .results()
                .map(link -> link.group(1))
                .filter(target -> !target.matches("[a-z]+:.*"))
                .toList();
    }

    /** Its headings as GitHub names them, which numbers the repeats of a name from 1. */
    List<String> anchors() {
        List<String> anchors = new ArrayList<>();
        Map<String, Integer> seen = new HashMap<>();
        HEADING.matcher(prose()).results().forEach(heading -> {
            String name = heading.group(1)
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^\\p{L}\\p{Nd} _-]", "")
                    .replace(' ', '-');
            int repeats = seen.merge(name, 1, Integer::sum) - 1;
            anchors.add(repeats == 0 ? name : name + "-" + repeats);
        });
        return anchors;
    }

    /** The links that lead to no file, or to no heading in it. */
    List<String> brokenLinks() {
        return relativeLinks().stream().filter(link -> !resolves(link)).toList();
    }

    Path fileOf(String link) {
        String path = link.split("#", 2)[0];
        return path.isEmpty() ? file : file.resolveSibling(path).normalize();
    }

    private boolean resolves(String link) {
        int hash = link.indexOf('#');
        Path target = fileOf(link);
        return hash < 0
                ? Files.exists(target)
                : Files.isRegularFile(target) && read(target).anchors().contains(link.substring(hash + 1));
    }

    private String prose() {
        return FENCE.matcher(text).replaceAll("");
    }
}
