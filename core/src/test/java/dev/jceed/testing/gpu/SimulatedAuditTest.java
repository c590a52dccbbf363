package dev.jceed.testing.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import dev.jceed.device.DeviceException;
import dev.jceed.internal.driver.Driver;
import dev.jceed.testing.BackendTest;
import dev.jceed.testing.OneTier;
import dev.jceed.testing.Platform;
import dev.jceed.testing.SimulatedRuntime;
import java.util.List;
import org.junit.jupiter.api.Disabled;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** A test that leaves something in the ledger fails, although it asserts nothing about it. */
@OneTier
class SimulatedAuditTest {
    @Disabled("these fail, and the enclosing class runs them to see that they do")
    @OneTier
    static class Careless {
        @BackendTest
        void leaks(Platform platform) {
            try (Driver driver = platform.vendor().open(0)) {
                assertThat(driver.allocate(24)).isNotZero();
            }
        }

        @BackendTest
        void freesTwice(Platform platform) {
            try (Driver driver = platform.vendor().open(0)) {
                long address = driver.allocate(24);
                driver.free(address);
                assertThatThrownBy(() -> driver.free(address)).isInstanceOf(DeviceException.class);
            }
        }
    }

    @BackendTest
    void aLeakAndADoubleFreeEachFailTheirOwnTest(SimulatedRuntime runtime) {
        assertThat(failuresOf("leaks")).singleElement().asString().contains("is empty", "bytes=24");
        assertThat(failuresOf("freesTwice")).singleElement().asString().contains("freed before");
    }

    private static List<String> failuresOf(String method) {
        var summary = new SummaryGeneratingListener();
        var request = LauncherDiscoveryRequestBuilder.request()
                .selectors(selectMethod(Careless.class, method, Platform.class))
                .configurationParameter("junit.jupiter.conditions.deactivate", "*DisabledCondition")
                .build();
        LauncherFactory.create().execute(request, summary);
        return summary.getSummary().getFailures().stream()
                .map(failure -> failure.getException().getMessage())
                .toList();
    }
}
