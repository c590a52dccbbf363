package dev.jceed.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jceed.BackendReport;
import dev.jceed.Ceed;
import dev.jceed.device.DeviceException;
import dev.jceed.internal.vendor.ChildJvm;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.OneTier;
import dev.jceed.testing.Platform;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A JVM keeps its variables and the libraries that it found, so the tests that choose those start another. */
class ResourceTest {
    private static final List<String> VENDORS = List.of("cuda", "hip");

    @TempDir
    Path empty;

    @BackendTest
    @Tag("t002")
    void theResourceIsReportedAsAskedForLessItsOptions(Platform platform) {
        String family = platform.resource().substring(0, platform.resource().lastIndexOf('/'));
        for (String path : List.of(platform.resource(), family)) {
            try (Ceed ceed = Ceed.open(path + ":memory=auto:strict")) {
                assertThat(ceed.resource()).isEqualTo(path);
                assertThat(ceed.toString()).contains(path);
            }
        }
    }

    @ParameterizedTest
    @Tag("t006")
    @Tag("t007")
    @ValueSource(strings = {"/xpu/self/ref", "/cpu/self/reg", "/cpu/self/refs", "/cpu", "/gpu/hip/", "/GPU/cuda", ""})
    void aMisspeltResourceIsRefusedWithTheValidOnes(String resource) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Ceed.open(resource + ":strict"))
                .withMessageStartingWith("unknown resource '" + resource + "'")
                .withMessageContainingAll("auto", "/cpu/self/ref", "/gpu/cuda/gen", "/gpu/hip/gen");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            /gpu/hip:device=1; unknown option 'device' in '/gpu/hip:device=1'
            /gpu/hip:stict; device_id=N, memory=auto|separate|unified, deterministic, strict
            /cpu/self:; unknown option ''
            /gpu/cuda:device_id=-1; device_id must be a number from 0, but is '-1'
            /gpu/cuda:device_id=99999999999; device_id must be a number from 0
            /gpu/cuda:device_id; device_id must be a number from 0, but is ''
            /gpu/hip:memory=shared; memory must be auto, separate or unified, but is 'shared'
            /cpu/self:strict=yes; strict must be true or false, but is 'yes'
            /cpu/self:strict:strict=false; the option 'strict' is repeated
            /cpu/self:threads=0; threads must be a number from 1 to 1024, but is '0'
            /cpu/self:threads=1025; threads must be a number from 1 to 1024
            /cpu/self:threads; threads must be a number from 1 to 1024, but is ''
            /gpu/hip:threads=2; threads applies only to the CPU, not to /gpu/hip
            /cpu/self/ref:device_id=0; apply only to a GPU, not to /cpu/self/ref
            /cpu/self/ref:memory=separate; apply only to a GPU, not to /cpu/self/ref
            """)
    void aBadOptionIsRefusedBeforeAnyDriverIsSought(String resource, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Ceed.open(resource))
                .withMessageContaining(message);
    }

    @BackendTest
    @OneTier
    void aDeviceThatDoesNotExistIsRefusedWithThoseThatDo(Platform platform) {
        assumeTrue(platform.isGpu(), "the CPU has no devices");

        assertThatExceptionOfType(DeviceException.class)
                .isThrownBy(() -> platform.open("device_id=99"))
                .withMessageContainingAll("device 99", "device_id is");
    }

    @BackendTest
    @Tag("t008")
    @OneTier
    void autoTakesTheGpuThatWorksAndTheReportsSayWhich(Platform platform) throws Exception {
        String output = inChild(platform, absentBesides(platform), " ", "auto", "auto:strict");
        String best = platform.resource().replace(platform.tier(), "gen");

        assertThat(output)
                .contains("auto -> " + best, "auto:strict -> " + best)
                .contains("available: " + Agreement.REFERENCE, "available: " + best);
        absentBesides(platform).forEach(vendor -> assertThat(output).contains("missing: /gpu/" + vendor + "/gen"));
    }

    @BackendTest
    @OneTier
    void withNoDriverAutoIsTheCpuButAGpuThatWasAskedForIsRefused(Platform platform) throws Exception {
        String gpu = platform.isGpu() ? platform.resource() : "/gpu/cuda";

        String output = inChild(platform, VENDORS, "", "auto", "auto:device_id=0", gpu);

        assertThat(output)
                .contains("auto -> " + Agreement.FAST_CPU)
                .contains("auto:device_id=0 -> DeviceException: the options ask for a GPU, and none works")
                .contains(gpu + " -> DeviceException: ");
        assertThat(output.substring(output.indexOf(gpu + " -> ")))
                .containsAnyOf(empty.resolve("lib64").toString(), "add the dependency dev.jceed:jceed-cuda");
    }

    @BackendTest
    @OneTier
    void theVariableReplacesAutoAndNothingElse(Platform platform) throws Exception {
        String output = inChild(
                platform,
                absentBesides(platform),
                " /cpu/self:strict ",
                "auto",
                "auto:strict=false",
                "auto:threads=2",
                platform.resource());

        assertThat(output.lines())
                .contains("auto -> /cpu/self", "auto:strict=false -> /cpu/self")
                .contains(
                        "auto has [strict]", "auto:strict=false has [strict]", "auto:threads=2 has [strict, threads=2]")
                .contains(platform.resource() + " -> " + platform.resource(), platform.resource() + " has []");
    }

    @BackendTest
    @OneTier
    void autoReportsThreadsOnlyWhereTheyCount(Platform platform) throws Exception {
        assertThat(inChild(platform, absentBesides(platform), " ", "auto:threads=2:deterministic"))
                .contains(platform.isGpu() ? " has [deterministic]" : " has [threads=2, deterministic]");
    }

    @BackendTest
    @OneTier
    void autoDropsItsThreadsWhereTheVariableNamesAGpu(Platform platform) throws Exception {
        assertThat(inChild(platform, VENDORS, "/gpu/hip", "auto:threads=3"))
                .contains("auto:threads=3 -> DeviceException: ");
        assertThat(inChild(platform, VENDORS, "/gpu/hip:threads=2", "auto"))
                .contains("threads applies only to the CPU");
    }

    @BackendTest
    @OneTier
    void aMisspeltVariableIsNamed(Platform platform) throws Exception {
        assertThat(inChild(platform, VENDORS, "/gpu/hip/gem", "auto"))
                .contains("IllegalArgumentException: in the variable JCEED_BACKEND: unknown resource '/gpu/hip/gem'");
    }

    private static List<String> absentBesides(Platform platform) {
        return VENDORS.stream()
                .filter(vendor -> !platform.resource().contains(vendor))
                .toList();
    }

    /** The absent vendors' libraries are sought in an empty folder alone. */
    private String inChild(Platform platform, List<String> absent, String variable, String... resources)
            throws Exception {
        List<String> options = new ArrayList<>(platform.jvmArguments());
        absent.forEach(vendor -> options.add("-Djceed." + vendor + ".path=" + empty));
        ProcessBuilder child = ChildJvm.of(options, Child.class, (Object[]) resources);
        child.environment().put("JCEED_BACKEND", variable);
        return ChildJvm.output(child.start());
    }

    /** Lists the backends, and then says what becomes of each resource. */
    static final class Child {
        private Child() {}

        public static void main(String[] resources) {
            for (BackendReport report : Ceed.backends()) {
                System.out.println((report.available() ? "available: " : "missing: ") + report.resource());
            }
            for (String resource : resources) {
                try (Ceed ceed = resource.equals("auto") ? Ceed.open() : Ceed.open(resource)) {
                    System.out.println(resource + " -> " + ceed.resource());
                    System.out.println(resource + " has " + ceed.options());
                } catch (DeviceException | IllegalArgumentException e) {
                    System.out.println(resource + " -> " + e.getClass().getSimpleName() + ": " + e.getMessage());
                }
            }
        }
    }
}
