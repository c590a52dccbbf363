package dev.jceed;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.internal.gpu.source.PhysicsSource;
import dev.jceed.internal.ir.Program;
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

/** The printed text of many programs, compiled by g++ into one library. Inputs lie end to end, as do outputs. */
final class HostCompiledPhysics {
    private static final MethodHandle CALL =
            Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, ADDRESS));

    private final List<Program> programs;
    private final SymbolLookup library;

    /** Skips the test where there is no g++, unless this is CI. Undefined behaviour would trap. */
    HostCompiledPhysics(List<Program> programs, Path folder) throws IOException, InterruptedException {
        this.programs = programs;
        StringBuilder text =
                new StringBuilder("#include <cmath>\n#define __device__\n#define __forceinline__ inline\n");
        for (int i = 0; i < programs.size(); i++) {
            text.append("namespace n%d {\n%sextern \"C\" int run%d(const double* p, const double* x, double* y) {"
                    .formatted(i, PhysicsSource.print(programs.get(i)), i));
            text.append(" return physics(p" + arguments(programs.get(i)) + "); }\n}\n");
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

    private static String arguments(Program program) {
        StringBuilder text = new StringBuilder();
        int[] offsets = new int[2];
        for (Program.Port port : program.ports()) {
            int side = port.output() ? 1 : 0;
            text.append(port.output() ? ", y + " : ", x + ").append(offsets[side]);
            offsets[side] += port.size();
        }
        return text.toString();
    }

    /** Runs one program, and returns its fault code. The output starts as garbage, which must not survive. */
    int run(Program program, double[] slots, double[] x, double[] y) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment output = arena.allocate(JAVA_DOUBLE, y.length).fill((byte) 0x5a);
            int fault = (int) CALL.invokeExact(
                    library.find("run" + programs.indexOf(program)).orElseThrow(),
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
