package dev.jceed.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.Ceed;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ExtensionContext.Store;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Injects the platform into a test, and audits a simulated runtime's ledger after it. */
final class PlatformExtension implements ExecutionCondition, BeforeEachCallback, ParameterResolver, AfterEachCallback {
    static void choose(ExtensionContext context, String resource) {
        store(context).put(Platform.class, new Platform(resource));
    }

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        boolean needsSimulation = context.getTestMethod()
                .map(method -> List.of(method.getParameterTypes()).contains(SimulatedRuntime.class))
                .orElse(false);
        return needsSimulation && !Machine.isSimulated()
                ? ConditionEvaluationResult.disabled(
                        "it steers a simulated runtime, and the platform is " + Machine.NAME)
                : ConditionEvaluationResult.enabled("it applies to " + Machine.NAME);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        Machine machine = Machine.current();
        choose(context, Platform.resources().getFirst());
        machine.simulation().ifPresent(runtime -> {
            runtime.reset();
            store(context).put(Ledger.class, runtime.ledger());
            if (Machine.isSimulated()) {
                KernelCollection.of(machine.vendorName().orElseThrow())
                        .ifPresent(kernels -> runtime.collectInto(kernels.open()));
            }
        });
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return List.of(Ceed.class, Platform.class, SimulatedRuntime.class)
                .contains(parameter.getParameter().getType());
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        Class<?> type = parameter.getParameter().getType();
        Platform platform = store(context).get(Platform.class, Platform.class);
        if (type == SimulatedRuntime.class) {
            return Machine.current().simulation().orElseThrow();
        }
        return type == Platform.class
                ? platform
                : store(context).getOrComputeIfAbsent(Ceed.class, _ -> platform.open());
    }

    @Override
    public void afterEach(ExtensionContext context) {
        Ledger before = store(context).get(Ledger.class, Ledger.class);
        SimulatedRuntime runtime =
                before == null ? null : Machine.current().simulation().orElseThrow();
        if (runtime != null) {
            runtime.releaseWaits();
            runtime.disarm();
        }
        try {
            if (store(context).remove(Ceed.class) instanceof Ceed ceed) {
                ceed.close();
            }
        } finally {
            // A violation explains a failure to close better than the driver's error does.
            if (runtime != null) {
                assertThat(runtime.takeViolations()).as("violations").isEmpty();
            }
        }
        if (runtime != null) {
            Ledger after = runtime.ledger();
            assertThat(after).as("the ledger after the test").matches(Ledger::isEmpty, "is empty");
            assertThat(after.contexts()).as("retained contexts").isEqualTo(before.contexts());
        }
    }

    private static Store store(ExtensionContext context) {
        return context.getStore(Namespace.create(PlatformExtension.class));
    }
}
