package dev.jceed.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * A test that runs once for each resource of this JVM's platform: on a GPU, for each tier unless it is marked
 * {@link OneTier}. It may take these parameters, and so may the class's {@code BeforeEach} methods:
 *
 * <ul>
 *   <li>{@code Ceed}: freshly opened, and closed after the test
 *   <li>{@link Platform}
 *   <li>{@link SimulatedRuntime}: a test method that takes it runs on the {@code sim-} platforms only
 * </ul>
 *
 * <p>On a simulated runtime the test fails if it leaves a handle, queued work or a violation in the ledger.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@TestTemplate
@OnPlatform
@ExtendWith(EachResource.class)
public @interface BackendTest {}
