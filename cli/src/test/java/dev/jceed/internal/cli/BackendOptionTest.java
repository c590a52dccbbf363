package dev.jceed.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackendOptionTest {
    @ParameterizedTest
    @CsvSource({
        "auto, /gpu/hip:device_id=1, /gpu/hip:device_id=1",
        "auto, ' ', auto",
        "/cpu/self:threads=2, /gpu/hip, /cpu/self:threads=2"
    })
    void theVariableStandsInForAutoUnlessItIsBlank(String given, String variable, String requested) {
        assertThat(BackendOption.requested(given, variable)).isEqualTo(requested);
    }
}
