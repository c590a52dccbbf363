package dev.jceed.testing;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;

/** Repeats a {@link BackendTest} over the platform's resources. */
final class EachResource implements TestTemplateInvocationContextProvider {
    @Override
    public boolean supportsTestTemplate(ExtensionContext context) {
        return true;
    }

    @Override
    public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
        boolean oneTier = context.getRequiredTestMethod().isAnnotationPresent(OneTier.class)
                || context.getRequiredTestClass().isAnnotationPresent(OneTier.class);
        return (oneTier ? Platform.resourcesOfOneTier() : Platform.resources())
                .stream().map(Invocation::new);
    }

    private record Invocation(String resource) implements TestTemplateInvocationContext, BeforeEachCallback {
        @Override
        public String getDisplayName(int index) {
            return resource + " on " + Machine.NAME;
        }

        @Override
        public List<Extension> getAdditionalExtensions() {
            return List.of(this);
        }

        @Override
        public void beforeEach(ExtensionContext context) {
            PlatformExtension.choose(context, resource);
        }
    }
}
