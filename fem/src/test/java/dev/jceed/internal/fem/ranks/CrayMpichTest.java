package dev.jceed.internal.fem.ranks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.testing.Mpirun;
import dev.jceed.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** MPICH stands in for Cray's, behind a library with one of Cray's names and its rule on the GPU transport layer. */
@EnabledOnOs(OS.LINUX)
@Tag("extended")
class CrayMpichTest {
    private static final String STAND_IN = """
        #include <dlfcn.h>
        #include <stdio.h>
        #include <stdlib.h>
        extern "C" int PMPI_Init_thread(int*, char***, int, int*);
        extern "C" int MPI_Init_thread(int* count, char*** arguments, int required, int* provided) {
          int enabled = atoi(getenv("MPICH_GPU_SUPPORT_ENABLED"));
          if (enabled && !dlsym(RTLD_DEFAULT, "transport")) abort();
          printf("GPU support %d\\n", enabled);
          fflush(stdout);
          return PMPI_Init_thread(count, arguments, required, provided);
        }
        """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void gpuSupportStaysOnOnlyWithATransportLayer(boolean preloaded) throws IOException {
        build("libmpi_nvidia.so.12", STAND_IN, "-l:libmpich.so.12");
        Path transport = build("libmpi_gtl_hsa.so.0", "int transport;", "-lc");
        Map<String, String> variables = Map.of(
                "MPICH_GPU_SUPPORT_ENABLED",
                "1",
                "JCEED_MPI_PATH",
                folder.toString(),
                "LD_PRELOAD",
                preloaded ? transport.toString() : "");

        Mpirun.Result result = Mpirun.MPICH.run(2, variables, List.of(), StartTest.class);

        String support = "GPU support " + (preloaded ? 1 : 0);
        assertThat(result.out().lines())
                .as(result.err())
                .containsExactlyInAnyOrder(support, support, "ran as 0 of 2 with MPI", "ran as 1 of 2 with MPI");
    }

    private Path build(String name, String source, String library) throws IOException {
        Path file = folder.resolve(name);
        String text = Files.writeString(folder.resolve("source.cpp"), source).toString();
        List<String> command =
                List.of("g++", "-shared", "-fPIC", "-Wl,-soname," + name, "-o", file.toString(), text, library, "-ldl");
        Process compiler;
        try {
            compiler = new ProcessBuilder(command).redirectErrorStream(true).start();
        } catch (IOException e) {
            throw Prerequisites.missingTool("the stand-in needs g++: " + e.getMessage());
        }
        String log = new String(compiler.getInputStream().readAllBytes(), UTF_8);
        if (compiler.onExit().join().exitValue() != 0) {
            throw Prerequisites.missingTool("the stand-in needs Debian's MPICH: " + log);
        }
        return file;
    }
}
