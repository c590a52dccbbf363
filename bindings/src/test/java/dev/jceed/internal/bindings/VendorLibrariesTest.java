package dev.jceed.internal.bindings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jceed.internal.bindings.cuda.CudaLibrary;
import dev.jceed.internal.bindings.cuda.cuda_h;
import dev.jceed.internal.bindings.hip.HipLibrary;
import dev.jceed.internal.bindings.hip.hipDeviceProp_tR0600;
import dev.jceed.internal.bindings.hip.hip_h;
import dev.jceed.internal.bindings.loader.LibraryException;
import dev.jceed.internal.bindings.nvrtc.NvrtcLibrary;
import dev.jceed.internal.bindings.nvrtc.nvrtc_h;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A library stays once it is found, so each has one test, which goes through its failures first. */
class VendorLibrariesTest {
    private final Properties before = (Properties) System.getProperties().clone();

    @TempDir
    Path root;

    @AfterEach
    void restoreProperties() {
        System.setProperties(before);
    }

    /** Builds a library in a folder of its own, and returns the folder. */
    private Path build(String name, String source, String... options) throws Exception {
        Path folder = Files.createTempDirectory(root, "lib");
        Path file = Files.writeString(folder.resolve("source.cpp"), "extern \"C\" {\n" + source + "}\n");
        List<String> command = new ArrayList<>(List.of("g++", "-shared", "-fPIC", "-o", folder + "/" + name));
        command.add(file.toString());
        command.addAll(List.of(options));
        Process compiler = new ProcessBuilder(command).redirectErrorStream(true).start();
        String log = new String(compiler.getInputStream().readAllBytes(), UTF_8);
        assertThat(compiler.waitFor()).as(log).isZero();
        return folder;
    }

    /** Every function of a generated class but one, each returning 42. */
    private static String functions(Class<?> generated, String except) {
        return Arrays.stream(generated.getDeclaredMethods())
                .map(Method::getName)
                .filter(name -> name.endsWith("$handle") && !name.startsWith(except + "$"))
                .map(name -> "int " + name.replace("$handle", "() { return 42; }\n"))
                .collect(Collectors.joining());
    }

    private static String version(String function, int version) {
        return "int " + function + "(int* version) { *version = " + version + "; return 0; }\n";
    }

    private static void search(String vendor, Path... folders) {
        System.setProperty(
                "jceed." + vendor + ".path",
                Arrays.stream(folders).map(Path::toString).collect(Collectors.joining(":")));
    }

    @Test
    void eachUnfitDriverIsRefusedWithItsCauseAndALaterSearchStillWorks() throws Exception {
        String name = "libcuda.so.1";
        String call = "cuDriverGetVersion";
        Path dependency = build("libjceedgone.so", "int gone() { return 0; }");
        Path orphaned = build(name, "int gone(); int f() { return gone(); }", "-L" + dependency, "-ljceedgone");
        Path old = build(name, version(call, 11080));
        Path partial = build(name, version(call, 12040));
        search("cuda", root, orphaned, old, partial);
        assertThatThrownBy(CudaLibrary::load)
                .isInstanceOf(LibraryException.class)
                .hasMessageContainingAll(
                        root + "/lib64/libcuda.so.1: no such file",
                        orphaned + "/libcuda.so.1: libjceedgone.so: ",
                        old + "/libcuda.so.1: this driver supports CUDA 11.8",
                        partial + "/libcuda.so.1: lacks the functions cuCtxGetCurrent, ");

        Path whole = build(name, version(call, 12040) + functions(cuda_h.class, call));
        search("cuda", old, whole);
        assertThat(CudaLibrary.load()).hasToString("12.4 at " + whole.resolve(name));
        assertThat(cuda_h.cuInit(0)).isEqualTo(42);
    }

    @Test
    void nvrtcMustBeNoOlderThanTwelveAndNoNewerThanTheDriver() throws Exception {
        String source = "int nvrtcVersion(int* major, int* minor) { *major = %d; *minor = 1; return 0; }\n"
                + functions(nvrtc_h.class, "nvrtcVersion");
        Path eleven = build("libnvrtc.so", source.formatted(11));
        Path thirteen = build("libnvrtc.so.13", source.formatted(13));
        search("cuda", eleven, thirteen);
        assertThatThrownBy(() -> NvrtcLibrary.load(12))
                .hasMessageContainingAll("this is NVRTC 11.1", "a CUDA 12 driver cannot load the code of NVRTC 13.1");

        search("cuda", thirteen, build("libnvrtc.so.12", source.formatted(12)));
        assertThat(NvrtcLibrary.load(12).version()).isEqualTo("12.1");
        assertThat(nvrtc_h.nvrtcDestroyProgram(MemorySegment.NULL)).isEqualTo(42);
    }

    @Test
    void rocmFiveIsRefusedByItsNameOrItsVersionAndSevenIsTaken() throws Exception {
        String call = "hipRuntimeGetVersion";
        Files.createFile(root.resolve("libamdhip64.so.5"));
        Path renamed = build("libamdhip64.so.6", version(call, 50_731_921));
        search("hip", root, renamed);
        assertThatThrownBy(HipLibrary::load)
                .hasMessageContainingAll("libamdhip64.so.5: this is HIP 5,", "this is HIP 5.7", "needs ROCm 6 or 7");

        Path seven = build("libamdhip64.so.7", version(call, 70_125_424) + functions(hip_h.class, call));
        search("hip", root, seven);
        assertThat(HipLibrary.load()).isEqualTo(seven.resolve("libamdhip64.so.7"));
        assertThat(hip_h.hipInit(0)).isEqualTo(42);
    }

    @Test
    void rocmFiveIsNotLoadedThroughTheSystemsLoaderEither() throws Exception {
        Path five = build("libamdhip64.so.5", "void _exit(int); __attribute__((constructor)) void run() { _exit(5); }");
        ProcessBuilder child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        HipSearch.class.getName())
                .redirectErrorStream(true);
        child.environment().keySet().removeAll(List.of("JCEED_HIP_PATH", "ROCM_PATH"));
        child.environment().put("LD_LIBRARY_PATH", five.toString());

        Process search = child.start();
        String output = new String(search.getInputStream().readAllBytes(), UTF_8);

        assertThat(search.waitFor()).as(output).isZero();
    }

    /** Ends normally whether or not this machine has a ROCm of its own. */
    static final class HipSearch {
        private HipSearch() {}

        public static void main(String[] arguments) {
            try {
                System.out.println(HipLibrary.load());
            } catch (LibraryException absent) {
                System.out.println(absent.getMessage());
            }
        }
    }

    @Test
    void hipsDevicePropertiesHaveTheSizeThatRocmSixAndSevenWrite() {
        assertThat(hipDeviceProp_tR0600.sizeof()).isEqualTo(1472);
    }
}
