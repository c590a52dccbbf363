package dev.jceed.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KernelCollectionTest {
    @TempDir
    private Path folder;

    @Test
    void aSuiteThatLeftNoKernelFails() {
        var collection = new KernelCollection(folder.resolve("hip"), "sample");
        collection.open();

        assertThatThrownBy(collection::kernels)
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("holds no kernel");
    }

    @Test
    void aSampleRunsInEvenStepsFromTheShortestSourceToTheLongest() throws IOException {
        for (int length = 1; length <= 22; length++) {
            Files.writeString(folder.resolve(length * 7 % 23 + ".kernel"), "x".repeat(length));
        }

        assertThat(new KernelCollection(folder, "sample").kernels())
                .extracting(kernel -> kernel.source().length())
                .containsExactly(1, 4, 7, 10, 13, 16, 19, 22);
        assertThat(new KernelCollection(folder, "all").kernels()).hasSize(22);
    }

    @Test
    void aSampleHasEachNameOfAKernel() throws IOException {
        for (int rank = 0; rank < 22; rank++) {
            String name = rank == 1 || rank == 2 ? "jceed_basis" : rank == 7 ? "jceed_sum" : "jceed_apply";
            String head = "extern \"C\" __global__ void " + (rank == 7 ? "" : "JCEED_BOUNDS(64, 2) ") + name + "(";
            Files.writeString(folder.resolve(rank + ".kernel"), head + "x".repeat(100 * rank));
        }

        assertThat(new KernelCollection(folder, "sample").kernels())
                .extracting(Object::toString)
                .hasSize(8 + 2)
                .contains("2.kernel", "7.kernel");
    }
}
