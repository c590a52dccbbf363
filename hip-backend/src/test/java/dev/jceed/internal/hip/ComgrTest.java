package dev.jceed.internal.hip;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.internal.bindings.hip.Comgr;
import dev.jceed.internal.bindings.hip.HipLibrary;
import dev.jceed.internal.bindings.hiprtc.HiprtcLibrary;
import dev.jceed.internal.bindings.hiprtc.hiprtc_h;
import dev.jceed.internal.bindings.loader.CFunction;
import dev.jceed.internal.bindings.loader.Pointers;
import dev.jceed.internal.bindings.loader.SharedLibrary;
import dev.jceed.internal.vendor.ChildJvm;
import dev.jceed.internal.vendor.InstalledCompiler;
import dev.jceed.testing.Card;
import dev.jceed.testing.Installations;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The real LLVM beside a simulated device. A compilation by hipRTC stands for the runtime's own. LLVM gives a signal stack
 * to the thread on which it takes the signals, and that stack stays as a trace.
 */
@Tag("real-compiler")
class ComgrTest {
    @ParameterizedTest
    @CsvSource({"true, opening", "false, compiling"})
    void llvmTakesTheSignalsAsTheDeviceOpensAndNotInItsFirstCompilation(boolean open, String culprit) throws Exception {
        InstalledCompiler.of(new HipVendor()).close();
        Path runtime = HipLibrary.load();
        List<Path> comgr = Comgr.NAMES.stream()
                .map(runtime::resolveSibling)
                .filter(Files::exists)
                .toList();
        Assumptions.assumeFalse(comgr.isEmpty(), "comgr is not beside the HIP runtime");
        Path hiprtc = runtime.resolveSibling(runtime.getFileName().toString().replace("amdhip64", "hiprtc"));
        List<String> options = List.of("-Xint", "-Djceed.hip.path=" + Installations.simulatedRocm(6, Card.MI250X));

        String output = ChildJvm.output(
                ChildJvm.of(options, Child.class, comgr.getLast(), hiprtc, open).start());

        assertThat(output.lines()).containsOnlyOnce("taken while " + culprit, "compiled with status 0");
        assertThat(output).containsOnlyOnce("taken while");
    }

    static final class Child {
        private Child() {}

        public static void main(String[] arguments) throws InterruptedException {
            SharedLibrary.open(arguments[0]);
            if (Boolean.parseBoolean(arguments[2])) {
                watch("opening", () -> new HipVendor().open(0).close());
            }
            watch("compiling", () -> compile(arguments[1]));
        }

        private static void watch(String name, Runnable work) throws InterruptedException {
            Thread.ofPlatform()
                    .stackSize(64 << 20)
                    .start(() -> {
                        work.run();
                        if (hasSignalStack()) {
                            System.out.println("taken while " + name);
                        }
                    })
                    .join();
        }

        private static boolean hasSignalStack() {
            MemorySegment stack = Arena.global().allocate(JAVA_LONG, 3);
            CFunction.standard("sigaltstack", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS))
                    .call(NULL, stack);
            return stack.get(JAVA_LONG, 0) != 0;
        }

        private static void compile(String hiprtc) {
            HiprtcLibrary.load(hiprtc);
            Arena arena = Arena.global();
            MemorySegment program = arena.allocate(ADDRESS);
            MemorySegment source = arena.allocateFrom("__global__ void k() {}");
            hiprtc_h.hiprtcCreateProgram(program, source, arena.allocateFrom("k.hip"), 0, NULL, NULL);
            MemorySegment options = Pointers.array(List.of("--offload-arch=gfx90a"), arena);
            System.out.println(
                    "compiled with status " + hiprtc_h.hiprtcCompileProgram(program.get(ADDRESS, 0), 1, options));
        }
    }
}
