package dev.jceed.internal.bakeoff;

import static dev.jceed.testing.AmdResources.MI300A;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.internal.driver.KernelCompiler;
import dev.jceed.internal.driver.Vendor;
import dev.jceed.internal.vendor.InstalledCompiler;
import dev.jceed.testing.AmdResources;
import dev.jceed.testing.KernelCollection;
import dev.jceed.testing.KernelCollection.Kernel;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.ThrowingConsumer;

/** Gives the real compilers the kernels that {@link BakeOffTest} ran on the simulated cards earlier in this build. */
@Tag("real-compiler")
@Tag("collected-kernels")
class BakeOffKernelsTest {
    @AutoClose
    private KernelCompiler compiler;

    @TestFactory
    Stream<DynamicTest> eachCompilesForGfx90aAndUsesNoScratchMemoryOnGfx942() {
        return eachKernel("hip", "hip", kernel -> {
            assertThat(new String(kernel.compile(compiler, "gfx90a").code(), ISO_8859_1))
                    .contains("amdhsa--gfx90a");
            assertThat(scratchBytes(kernel.compile(compiler, MI300A)))
                    .as("scratch bytes a lane of %s", kernel.file())
                    .containsOnly(0);
        });
    }

    @Test
    void scratchMemoryWouldBeNoticed() {
        openCompiler("hip");
        String source = """
                extern "C" __global__ void k(double* y, const int* at) {
                  double table[500];
                  for (int i = 0; i < 500; i++) table[at[i]] = y[i];
                  y[0] = table[at[500]];
                }
                """;

        assertThat(scratchBytes(compiler.compile(source, MI300A)).getFirst()).isGreaterThanOrEqualTo(4000);
    }

    @TestFactory
    Stream<DynamicTest> eachCompilesForSm80AndSm90() {
        return eachKernel("cuda", "cuda", this::compileForNvidia);
    }

    @TestFactory
    Stream<DynamicTest> eachAssemblyKernelCompilesForGfx90aAndGfx942() {
        return eachKernel("hip", "hip-assembly", kernel -> {
            for (String architecture : List.of("gfx90a", MI300A)) {
                assertThat(new String(kernel.compile(compiler, architecture).code(), ISO_8859_1))
                        .contains("amdhsa--" + architecture);
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> eachAssemblyKernelCompilesForSm80AndSm90() {
        return eachKernel("cuda", "cuda-assembly", this::compileForNvidia);
    }

    private void compileForNvidia(Kernel kernel) {
        for (String architecture : List.of("sm_80", "sm_90")) {
            assertThat(kernel.compile(compiler, architecture).log()).contains("for '" + architecture + "'");
        }
    }

    private Stream<DynamicTest> eachKernel(String vendor, String collection, ThrowingConsumer<Kernel> check) {
        openCompiler(vendor);
        return DynamicTest.stream(KernelCollection.collected(collection).kernels().stream(), Kernel::toString, check);
    }

    private void openCompiler(String name) {
        for (Vendor vendor : ServiceLoader.load(Vendor.class)) {
            if (vendor.name().equals(name)) {
                compiler = InstalledCompiler.of(vendor);
            }
        }
    }

    private static List<Integer> scratchBytes(KernelCompiler.Output output) {
        return AmdResources.of(output).stream().map(AmdResources::scratchBytes).toList();
    }
}
