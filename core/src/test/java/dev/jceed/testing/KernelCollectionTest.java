package dev.jceed.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KernelCollectionTest {
    @TempDir
    private Path folder;

    @Test
    void aSuiteThatLeftNoKernelFails() {
        var collection = new KernelCollection(folder.resolve("hip"), "sample");
        collection.open("dev.jceed.conformance");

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
    void everyBakeOffCaseMustBeLabelledForTheCard() {
        var collection = new KernelCollection(folder, "all");
        collection.open("dev.jceed.conformance");
        for (int problem = 1; problem <= 6; problem++) {
            for (int degree = 1; degree <= 8; degree++) {
                for (String geometry : List.of("stored", "onthefly")) {
                    boolean last = problem == 6 && degree == 8 && geometry.equals("onthefly");
                    collection.label(last ? Card.MI250X : Card.MI300A, problem, degree, geometry, "source");
                }
            }
        }

        assertThatThrownBy(() -> collection.bakeOffKernels(Card.MI300A))
                .hasMessageEndingWith("[bp6-p8-onthefly.kernel]");
        collection.label(Card.MI300A, 6, 8, "onthefly", "source");
        assertThat(collection.bakeOffKernels(Card.MI300A)).hasSize(96);
    }
}
