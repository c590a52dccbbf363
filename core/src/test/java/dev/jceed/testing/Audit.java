package dev.jceed.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;

/** Gives a test a simulated runtime as new, if the platform has one, and checks what the test leaves in it. */
record Audit(Optional<Ledger> before) {
    static Audit begin() {
        Machine machine = Machine.current();
        return new Audit(machine.simulation().map(runtime -> {
            runtime.reset();
            Ledger ledger = runtime.ledger();
            if (Machine.isSimulated()) {
                KernelCollection.of(machine.vendorName().orElseThrow())
                        .ifPresent(kernels -> runtime.collectInto(kernels.open()));
            }
            return ledger;
        }));
    }

    /** {@code closing} closes what was opened for the test. */
    void end(Runnable closing) {
        if (before.isEmpty()) {
            closing.run();
            return;
        }
        SimulatedRuntime runtime = Machine.current().simulation().orElseThrow();
        runtime.releaseWaits();
        runtime.disarm();
        try {
            closing.run();
        } finally {
            // A violation explains a failure to close better than the driver's error does.
            assertThat(runtime.takeViolations()).as("violations").isEmpty();
        }
        Ledger after = runtime.ledger();
        assertThat(after).as("the ledger after the test").matches(Ledger::isEmpty, "is empty");
        assertThat(after.contexts())
                .as("retained contexts")
                .isEqualTo(before.get().contexts());
    }
}
