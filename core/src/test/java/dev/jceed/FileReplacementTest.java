package dev.jceed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileReplacementTest {
    private static final FileReplacement.Content NEW = out -> out.write("new".getBytes(UTF_8));

    @TempDir
    Path folder;

    private Path file;

    @BeforeEach
    void writeAnEarlierFile() throws IOException {
        file = Files.writeString(folder.resolve("result"), "the old one");
    }

    private List<Path> listing() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }

    @Test
    void theOldContentStandsUntilTheNewIsWhole() throws IOException {
        FileReplacement.write(file, out -> {
            NEW.writeTo(out);
            out.close();
            assertThat(file).hasContent("the old one");
        });

        assertThat(file).hasContent("new");
        assertThat(listing()).containsExactly(file);
    }

    @Test
    void anyFailureKeepsTheOldFileAndLeavesNoOther() throws IOException {
        assertThatIOException()
                .isThrownBy(() -> FileReplacement.write(file, out -> {
                    out.write(new byte[200_000]);
                    throw new IOException("No space left on device");
                }))
                .withMessage("cannot write " + file + ": No space left on device");
        assertThatThrownBy(() -> FileReplacement.write(file, _ -> {
                    throw new StackOverflowError();
                }))
                .isInstanceOf(StackOverflowError.class);

        assertThat(file).hasContent("the old one");
        assertThat(listing()).containsExactly(file);
    }

    @Test
    void aJvmThatEndsHalfWayLeavesNoTemporaryFile() throws Exception {
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--class-path=" + System.getProperty("java.class.path"),
                        Quitter.class.getName(),
                        file.toString())
                .start();

        assertThat(child.waitFor()).isEqualTo(7);
        assertThat(file).hasContent("the old one");
        assertThat(listing()).containsExactly(file);
    }

    static final class Quitter {
        public static void main(String[] arguments) throws IOException {
            FileReplacement.write(Path.of(arguments[0]), _ -> System.exit(7));
        }
    }

    @Test
    void linksStayAndLeadToTheNewContentEvenIfTheyDangled() throws IOException {
        Path inner = Files.createDirectory(folder.resolve("inner"));
        Path link = Files.createSymbolicLink(inner.resolve("link"), Path.of("../result"));
        Path chain = Files.createSymbolicLink(folder.resolve("chain"), link);
        Path dangling = Files.createSymbolicLink(inner.resolve("dangling"), Path.of("later"));

        FileReplacement.write(chain, NEW);
        FileReplacement.write(dangling, NEW);

        assertThat(List.of(link, chain, dangling)).allMatch(Files::isSymbolicLink);
        assertThat(file).hasContent("new");
        assertThat(inner.resolve("later")).hasContent("new");
    }

    @Test
    void permissionsStayAndANewFileGetsTheUsualOnes() throws IOException {
        Path fresh = folder.resolve("n".repeat(250));
        FileReplacement.write(fresh, NEW);
        assertThat(Files.getPosixFilePermissions(fresh)).isEqualTo(Files.getPosixFilePermissions(file));

        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx-w----"));
        FileReplacement.write(file, NEW);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rwx-w----");
    }

    @Test
    void aReadOnlyFileIsRefused() throws IOException {
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r--r--r--"));
        assumeFalse(Files.isWritable(file), "root may write any file");

        assertThatIOException()
                .isThrownBy(() -> FileReplacement.write(file, NEW))
                .withMessageEndingWith("it is read-only");
        assertThat(file).hasContent("the old one");
    }

    @Test
    void aPipeGetsTheBytesAndStaysAPipe() throws Exception {
        Path pipe = folder.resolve("pipe");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        FutureTask<String> reader = new FutureTask<>(() -> Files.readString(pipe));
        Thread.ofPlatform().daemon().start(reader);

        FileReplacement.check(pipe);
        FileReplacement.write(pipe, NEW);

        assertThat(Files.isRegularFile(pipe)).isFalse();
        assertThat(reader.get()).isEqualTo("new");
    }

    @Test
    void aCheckNamesTheCauseAndChangesNothing() throws IOException {
        FileReplacement.check(file);
        FileReplacement.check(folder.resolve("fresh"));
        assertThat(listing()).containsExactly(file);
        assertThat(file).hasContent("the old one");

        Path lost = folder.resolve("no/such");
        assertThatIOException()
                .isThrownBy(() -> FileReplacement.check(lost))
                .withMessage("cannot write " + lost + ": its folder does not exist");
        assertThatIOException().isThrownBy(() -> FileReplacement.check(folder)).withMessageEndingWith("it is a folder");
        Path loop = Files.createSymbolicLink(folder.resolve("loop"), Path.of("loop"));
        for (Path bad : List.of(loop, file.resolve("below"), folder.resolve("n".repeat(300)))) {
            assertThatIOException()
                    .isThrownBy(() -> FileReplacement.check(bad))
                    .withMessageStartingWith("cannot write " + bad + ": ");
        }
    }
}
