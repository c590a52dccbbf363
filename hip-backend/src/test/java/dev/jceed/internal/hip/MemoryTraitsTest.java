package dev.jceed.internal.hip;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.internal.bindings.loader.Release;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryTraitsTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(textBlock = """
        MI300A,                  gfx942:sramecc+:xnack+, 6, 2, true,  true,  Detected
        MI300A without XNACK,    gfx942:sramecc+:xnack-, 7, 0, true,  false, HSA_XNACK=1
        MI300X with XNACK,       gfx942:sramecc+:xnack+, 6, 2, false, true,  discrete
        MI300X on ROCm 7.0,      gfx942:sramecc+:xnack+, 7, 0, false, true,  discrete
        MI300 on ROCm 6.1,       gfx942:sramecc+:xnack+, 6, 1, false, true,  OnRequest
        MI300 on 6.1 - no XNACK, gfx942:sramecc+:xnack-, 6, 1, false, false, HSA_XNACK=1
        RDNA 3 APU,              gfx1103,                6, 3, true,  false, has no XNACK
        MI250X on ROCm 6.1,      gfx90a:sramecc+:xnack+, 6, 1, false, true,  discrete
        """)
    void onlyAnApuWithXnackHasUnifiedMemory(
            String card, String architecture, int major, int minor, boolean integrated, boolean xnack, String verdict) {
        Release runtime = new Release(Path.of("libamdhip64.so"), major, minor);
        assertThat(new MemoryTraits(architecture, integrated, xnack).unifiedSupport(runtime))
                .as(card)
                .asString()
                .contains(verdict);
    }
}
