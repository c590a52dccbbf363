package dev.jceed.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.internal.bindings.loader.Release;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NvrtcOptionsTest {
    @ParameterizedTest
    @CsvSource({"12, 0, false", "12, 8, false", "12, 9, true", "13, 0, true"})
    void nvrtcsOwnCacheIsTurnedOffInExactlyTheReleasesThatHaveOne(int major, int minor, boolean hasCache) {
        try (NvrtcCompiler compiler = new NvrtcCompiler(new Release(Path.of("libnvrtc.so"), major, minor))) {
            assertThat(compiler.identity().contains("--no-cache")).isEqualTo(hasCache);
        }
    }
}
