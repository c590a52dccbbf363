package dev.jceed;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.internal.gpu.source.PhysicsSource;
import dev.jceed.testing.Prerequisites;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The printed text of many functions of one input and one output, compiled by g++ into one library. */
final class HostCompiledPhysics {
    private static final MethodHandle CALL =
            Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, ADDRESS));

    private final List<QFunction> functions;
    private final SymbolLookup library;

    /** Skips the test where there is no g++, unless this is CI. Undefined behaviour would trap. */
    HostCompiledPhysics(List<QFunction> functions, Path folder) throws IOException, InterruptedException {
        this.functions = functions;
        StringBuilder text =
                new StringBuilder("#include <cmath>\n#define __device__\n#define __forceinline__ inline\n");
        for (int i = 0; i < functions.size(); i++) {
            text.append("namespace n%d {\n%sextern \"C\" int run%d(const double* p, const double* x, double* y) {"
                    .formatted(i, PhysicsSource.print(functions.get(i).physics().program()), i));
            text.append(" return physics(p, x, y); }\n}\n");
        }
        Files.writeString(folder.resolve("physics.cpp"), text);
        String command = "g++ -std=c++17 -O1 -ffp-contract=off -fsanitize=undefined,float-cast-overflow"
                + " -fsanitize-undefined-trap-on-error -shared -fPIC -o physics.so physics.cpp";
        Process compiler;
        try {
            compiler = new ProcessBuilder(command.split(" "))
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException missing) {
            throw Prerequisites.missingTool("g++ cannot be run: " + missing.getMessage());
        }
        String log = new String(compiler.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(compiler.waitFor()).as(log).isZero();
        library = SymbolLookup.libraryLookup(folder.resolve("physics.so"), Arena.ofAuto());
    }

    /** Runs one function, and returns its fault code. The output starts as garbage, which must not survive. */
    int run(QFunction function, double[] slots, double[] x, double[] y) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment output = arena.allocate(JAVA_DOUBLE, y.length).fill((byte) 0x5a);
            int fault = (int) CALL.invokeExact(
                    library.find("run" + functions.indexOf(function)).orElseThrow(),
                    arena.allocateFrom(JAVA_DOUBLE, slots),
                    arena.allocateFrom(JAVA_DOUBLE, x),
                    output);
            MemorySegment.copy(output, JAVA_DOUBLE, 0, y, 0, y.length);
            return fault;
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }
}
