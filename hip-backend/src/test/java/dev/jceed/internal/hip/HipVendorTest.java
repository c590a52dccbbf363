package dev.jceed.internal.hip;

import static org.assertj.core.api.Assertions.assertThat;

import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HipVendorTest {
    @ParameterizedTest
    @CsvSource({", 4", "2, 2", "16, 16", "0, 4", "many, 4"})
    void theHardwareQueuesAreFourUnlessTheVariableGivesACount(@Nullable String setting, int queues) {
        assertThat(HipVendor.hardwareQueues(setting)).isEqualTo(queues);
    }
}
