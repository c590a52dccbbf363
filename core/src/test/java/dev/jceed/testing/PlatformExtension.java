package dev.jceed.testing;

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
        store(context).put(Audit.class, Audit.begin());
        choose(context, Platform.resources().getFirst());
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
        if (store(context).get(Audit.class) instanceof Audit audit) {
            audit.end(() -> {
                if (store(context).remove(Ceed.class) instanceof Ceed ceed) {
                    ceed.close();
                }
            });
        }
    }

    private static Store store(ExtensionContext context) {
        return context.getStore(Namespace.create(PlatformExtension.class));
    }
}
