package dev.jceed.testing;

import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;

/** Decides whether a test that lacks something is skipped or fails. Each method returns what the test must throw. */
public final class Prerequisites {
    private Prerequisites() {}

    /** A skip, unless {@code jceed.test.require} is true. */
    public static RuntimeException missingCard(String reason) {
        return skip(reason, Boolean.getBoolean("jceed.test.require"));
    }

    /** A skip, unless {@code jceed.test.require} is true or the variable {@code CI} is set. */
    public static RuntimeException missingTool(String reason) {
        return skip(reason, Boolean.getBoolean("jceed.test.require") || System.getenv("CI") != null);
    }

    private static RuntimeException skip(String reason, boolean forbidden) {
        if (forbidden) {
            throw new AssertionFailedError("This run may not skip the test, and " + reason);
        }
        return new TestAbortedException(reason);
    }
}
