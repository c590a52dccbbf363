package dev.jceed.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.internal.driver.KernelCompiler;
import dev.jceed.internal.vendor.InstalledCompiler;
import dev.jceed.testing.KernelCollection;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Gives the real NVRTC what ran on the simulated runtime earlier in this build. */
@Tag("real-compiler")
@Tag("collected-kernels")
class CollectedKernelsTest {
    @AutoClose
    private final KernelCompiler compiler = InstalledCompiler.of(new CudaVendor());

    @TestFactory
    Stream<DynamicTest> eachKernelCompilesForSm80AndSm90() {
        return DynamicTest.stream(KernelCollection.collected("cuda").kernels().stream(), Object::toString, kernel -> {
            assertThat(kernel.compile(compiler, "sm_80").log()).contains("for 'sm_80'");
            assertThat(kernel.compile(compiler, "sm_90").log()).contains("for 'sm_90'");
        });
    }
}
