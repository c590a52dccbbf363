package dev.jceed.testing;

import dev.jceed.internal.driver.KernelCompiler;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What one kernel of a code object takes, as hipRTC reports it.
 *
 * @param scratchBytes of private memory, for each lane
 * @param wavesByRegisters the waves that a SIMD's registers have room for
 */
public record AmdResources(int scratchBytes, int scalarSpills, int wavesByRegisters) {
    public static final String MI300A = "gfx942:xnack+";

    /** One for each kernel of the code object. */
    public static List<AmdResources> of(KernelCompiler.Output output) {
        return Stream.of(output.log().split("Function Name:", -1))
                .skip(1)
                .map(remarks -> new AmdResources(
                        number(remarks, "ScratchSize [bytes/lane]"),
                        number(remarks, "SGPRs Spill"),
                        number(remarks, "Occupancy [waves/SIMD]")))
                .toList();
    }

    private static int number(String remarks, String label) {
        return Pattern.compile(Pattern.quote(label) + ": (\\d+)")
                .matcher(remarks)
                .results()
                .map(remark -> Integer.parseInt(remark.group(1)))
                .findFirst()
                .orElseThrow(() -> new AssertionError("hipRTC did not report " + label + " in " + remarks));
    }
}
