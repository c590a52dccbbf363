package dev.jceed.internal.cache;

import static dev.jceed.internal.cache.EchoCompiler.ENTRY_BYTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import dev.jceed.device.DeviceException;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KernelCacheTest {
    private final EchoCompiler compiler = new EchoCompiler("1.0");

    @TempDir
    Path root;

    private Path folder;

    @BeforeEach
    void chooseAFolderThatDoesNotExistYet() {
        folder = root.resolve("missing/cache");
    }

    /** A cache that remembers nothing but what its folder holds, as in a new process. */
    private KernelCache fresh() {
        return new KernelCache(folder, 1 << 20);
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }

    private Path entry(String source) {
        return folder.resolve(Key.of("1.0", "sm_90", source).hex() + ".kernel");
    }

    private static FileSystem disk(long bytes) {
        return Jimfs.newFileSystem(Configuration.unix().toBuilder()
                .setAttributeViews("posix")
                .setDefaultAttributeValue("owner:owner", DiskStore.USER)
                .setBlockSize(1024)
                .setMaxSize(bytes)
                .build());
    }

    private void assertCompilesOncePerProcess() {
        KernelCache cache = fresh();
        assertThat(compiler.load(cache, "a")).isTrue();
        assertThat(compiler.load(cache, "a")).isFalse();
        assertThat(compiler.load(fresh(), "a")).isTrue();
    }

    @Test
    void aSourceIsCompiledOnceForEachArchitectureAndCompiler() {
        assertThat(compiler.load(fresh(), "a", "sm_90")).isTrue();
        assertThat(compiler.load(fresh(), "a", "sm_90")).isFalse();
        assertThat(compiler.compilations).hasValue(1);

        assertThat(compiler.load(fresh(), "b", "sm_90")).isTrue();
        assertThat(compiler.load(fresh(), "a", "sm_80")).isTrue();
        assertThat(compiler.load(fresh(), "0a", "sm_9")).isTrue();
        assertThat(new EchoCompiler("1.1").load(fresh(), "a", "sm_90")).isTrue();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 31, 32, 33, ENTRY_BYTES - 1, ENTRY_BYTES + 1})
    void aFileOfTheWrongLengthIsCompiledAgainAndMended(int length) throws IOException {
        compiler.load(fresh(), "a");
        Files.write(entry("a"), Arrays.copyOf(Files.readAllBytes(entry("a")), length));

        assertThat(compiler.load(fresh(), "a")).isTrue();
        assertThat(compiler.load(fresh(), "a")).isFalse();
    }

    @Test
    void aFlippedBitNeverReachesTheLoader() throws IOException {
        compiler.load(fresh(), "a");
        Random random = new Random(7);
        for (int trial = 0; trial < 40; trial++) {
            byte[] content = Files.readAllBytes(entry("a"));
            content[random.nextInt(trial < 10 ? Key.SEAL_BYTES : content.length)] ^= (byte) (1 << random.nextInt(8));
            Files.write(entry("a"), content);
            assertThat(compiler.load(fresh(), "a")).isTrue();
        }
    }

    @Test
    void anotherKernelsIntactFileIsNotTakenForThisOne() throws IOException {
        compiler.load(fresh(), "a");
        Files.copy(entry("a"), entry("b"), StandardCopyOption.COPY_ATTRIBUTES);
        assertThat(compiler.load(fresh(), "b")).isTrue();
    }

    @Test
    void evictionJustBeforeTheDriverReadsDoesNoHarm() {
        byte[] expected =
                fresh().load(compiler, "a", "sm_90", EchoCompiler::read).value();
        KernelCache.Loaded<byte[]> loaded = fresh().load(compiler, "a", "sm_90", file -> {
            assertThat(entry("a").toFile().delete()).isTrue();
            return EchoCompiler.read(file);
        });
        assertThat(loaded.compiled()).isFalse();
        assertThat(loaded.value()).isEqualTo(expected);
    }

    @Test
    void theLoadersFileIsDeletedEvenWhenTheLoaderFails() {
        List<Path> seen = new ArrayList<>();
        fresh().load(compiler, "a", "sm_90", seen::add);
        assertThatThrownBy(() -> fresh().load(compiler, "a", "sm_90", file -> {
                    seen.add(file);
                    throw new DeviceException("no room for the module");
                }))
                .hasMessage("no room for the module");
        assertThat(seen).hasSize(2).noneMatch(Files::exists);
    }

    @Test
    void aFailedCompilationIsNotRemembered() {
        KernelCache cache = fresh();
        for (int attempt = 1; attempt <= 2; attempt++) {
            assertThatThrownBy(() -> compiler.load(cache, "#error")).isInstanceOf(DeviceException.class);
            assertThat(compiler.compilations).hasValue(attempt);
        }
    }

    @Test
    void anInterruptedThreadStillStoresAndFinds() {
        Thread.currentThread().interrupt();
        try {
            assertThat(compiler.load(fresh(), "a")).isTrue();
            assertThat(compiler.load(fresh(), "a")).isFalse();
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void aFullDiskKeepsWhatItHadAndNoHalfWrittenFile() throws IOException {
        try (FileSystem disk = disk(6 * 1024)) {
            folder = disk.getPath("/cache");
            compiler.load(fresh(), "earlier");

            assertCompilesOncePerProcess();
            assertThat(files()).containsExactly(entry("earlier"));
            assertThat(compiler.load(fresh(), "earlier")).isFalse();
        }
    }

    @Test
    void theLoadersCopyGoesToTheFirstFolderWithRoom() throws IOException {
        byte[] code = compiler.compile("a", "sm_90").code();
        try (FileSystem disk = disk(2048)) {
            Path full = Files.createDirectory(disk.getPath("/full"));
            try (PrivateCopy copy = PrivateCopy.of(code, List.of(full, folder, root))) {
                assertThat(copy.file()).hasParent(root).hasBinaryContent(code);
            }
            assertThat(full).isEmptyDirectory();
            assertThatThrownBy(() -> PrivateCopy.of(code, List.of(full, folder)))
                    .isInstanceOf(DeviceException.class)
                    .hasMessageContainingAll("java.io.tmpdir", "/full", folder.toString());
        }
    }

    @Test
    void aFolderThatCannotBeCreatedCostsOneCompilationInEachProcess() throws IOException {
        Files.writeString(folder.getParent(), "a file");
        assertCompilesOncePerProcess();
    }

    @Test
    void aFolderThatIsDeletedInUseComesBack() throws IOException {
        KernelCache cache = fresh();
        compiler.load(cache, "a");
        Files.delete(entry("a"));
        Files.delete(folder);

        assertThat(compiler.load(cache, "a")).isTrue();
        assertThat(compiler.load(fresh(), "a")).isFalse();
    }

    @Test
    void theFolderAndItsFilesAreForTheirOwnerAlone() throws IOException {
        compiler.load(fresh(), "a");
        assertThat(Files.getPosixFilePermissions(folder)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
        assertThat(Files.getPosixFilePermissions(entry("a"))).isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"rwxrwx---", "rwx---rwx"})
    void aFolderThatOthersCanWriteIsNeitherReadNorWritten(String mode) throws IOException {
        compiler.load(fresh(), "a");
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString(mode));

        assertCompilesOncePerProcess();
        compiler.load(fresh(), "b");
        assertThat(files()).containsExactly(entry("a"));
    }

    @Test
    void anotherUsersFileOrFolderIsNotTrusted() throws IOException {
        try (FileSystem disk = disk(1 << 20)) {
            var other = disk.getUserPrincipalLookupService().lookupPrincipalByName("not-" + DiskStore.USER);
            folder = disk.getPath("/cache");
            compiler.load(fresh(), "a");
            Files.setOwner(entry("a"), other);
            assertThat(compiler.load(fresh(), "a")).isTrue();
            assertThat(compiler.load(fresh(), "a")).isFalse();

            Files.setOwner(folder, other);
            assertCompilesOncePerProcess();
        }
    }

    @Test
    void theLeastRecentlyUsedKernelGoesFirst() throws IOException {
        KernelCache cache = new KernelCache(folder, 3L * ENTRY_BYTES);
        int age = 10;
        for (String source : List.of("a", "b", "c")) {
            compiler.load(cache, source);
            makeOld(entry(source), Duration.ofDays(age--));
        }
        compiler.load(cache, "a");
        compiler.load(cache, "d");
        assertThat(files()).containsExactlyInAnyOrder(entry("a"), entry("c"), entry("d"));
    }

    @Test
    void aKernelLargerThanTheCacheIsKeptInMemory() {
        KernelCache cache = new KernelCache(folder, ENTRY_BYTES - 1);
        assertThat(compiler.load(cache, "a")).isTrue();
        assertThat(compiler.load(cache, "a")).isFalse();
        assertThat(entry("a")).doesNotExist();
    }

    @Test
    void abandonedWritesAreDeletedAndForeignFilesAreNot() throws IOException {
        compiler.load(fresh(), "a");
        Path abandoned = Files.createFile(folder.resolve("0".repeat(64) + "-1.partial"));
        Path underWay = Files.createFile(folder.resolve("0".repeat(64) + "-2.partial"));
        Path foreign = Files.write(folder.resolve("thesis.kernel"), new byte[2 << 20]);
        makeOld(abandoned, Duration.ofHours(2));
        makeOld(foreign, Duration.ofDays(100));

        compiler.load(fresh(), "b");
        assertThat(files()).containsExactlyInAnyOrder(entry("a"), entry("b"), underWay, foreign);
    }

    @Test
    void memoryDropsTheLeastRecentlyUsedAtItsBudget() {
        MemoryStore memory = new MemoryStore(10);
        memory.write(Key.of("a"), new byte[4]);
        memory.write(Key.of("b"), new byte[5]);
        memory.read(Key.of("a"));
        memory.write(Key.of("c"), new byte[6]);
        memory.write(Key.of("huge"), new byte[11]);

        assertThat(Stream.of("a", "b", "c", "huge")
                        .filter(name -> memory.read(Key.of(name)).isPresent()))
                .containsExactly("a", "c");
    }

    @Test
    void theFolderIsTheFirstThatTheSettingsName() {
        Map<String, String> properties = new HashMap<>(Map.of("jceed.cache", "/p", "user.home", "/home/u"));
        Map<String, String> variables = new HashMap<>(Map.of("JCEED_CACHE", "/v", "XDG_CACHE_HOME", "/x"));
        List<Runnable> changes = List.of(
                () -> {},
                () -> properties.remove("jceed.cache"),
                () -> variables.put("JCEED_CACHE", ""),
                () -> variables.put("XDG_CACHE_HOME", "relative"),
                () -> properties.put("user.home", "?"));
        List<String> folders = new ArrayList<>();
        for (Runnable change : changes) {
            change.run();
            folders.add(
                    KernelCache.standardFolder(properties::get, variables::get).toString());
        }
        String temporary = new File(System.getProperty("java.io.tmpdir"), "jceed-" + DiskStore.USER).getAbsolutePath();
        assertThat(folders).containsExactly("/p", "/v", "/x/jceed", "/home/u/.cache/jceed", temporary);
    }

    @Test
    void theCallersOfAProcessShareTheStandardCache() {
        assertThat(KernelCache.standard()).isSameAs(KernelCache.standard());
    }

    private static void makeOld(Path file, Duration age) throws IOException {
        Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(age)));
    }
}
