package dev.jceed.testing;

import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.LifecycleContext;
import net.jqwik.api.lifecycle.PropagationMode;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;
import net.jqwik.api.lifecycle.SkipExecutionHook;
import org.opentest4j.TestAbortedException;

/**
 * Does for a class of jqwik properties what {@link BackendTest} does for a test: skips them where the platform cannot
 * start, which jqwik would count as a failure, and audits a simulated runtime after each.
 */
public final class PlatformHook implements SkipExecutionHook, AroundPropertyHook {
    @Override
    public PropagationMode propagateTo() {
        return PropagationMode.ALL_DESCENDANTS;
    }

    @Override
    public SkipResult shouldBeSkipped(LifecycleContext context) {
        try {
            Machine.current();
            return SkipResult.doNotSkip();
        } catch (TestAbortedException e) {
            return SkipResult.skip(e.getMessage());
        } catch (RuntimeException | AssertionError failsEachProperty) {
            return SkipResult.doNotSkip();
        }
    }

    @Override
    public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property) {
        Audit audit = Audit.begin();
        PropertyExecutionResult result = property.execute();
        audit.end(() -> {});
        return result;
    }
}
