package dev.jceed.testing.runner;

import static java.util.stream.Collectors.toSet;
import static org.junit.platform.commons.support.AnnotationSupport.findAnnotatedFields;
import static org.junit.platform.commons.support.AnnotationSupport.findAnnotatedMethods;
import static org.junit.platform.commons.support.HierarchyTraversalMode.TOP_DOWN;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.platform.commons.support.ModifierSupport;
import org.junit.platform.engine.TestTag;
import org.junit.platform.engine.discovery.ClassNameFilter;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * One test method, with all of its cases.
 *
 * @param id JUnit's unique identifier
 * @param sharesFixture true if the class's methods share something that is set up or closed once for the class, and so
 *     must run in one batch
 */
record TestUnit(String className, String id, Set<String> tags, boolean sharesFixture) {
    /** Finds the test methods in the class path's folders, of the classes whose names contain the regular expression. */
    static List<TestUnit> discover(String classes) {
        Set<Path> folders = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(Path::of)
                .filter(Files::isDirectory)
                .collect(toSet());
        TestPlan plan = LauncherFactory.create()
                .discover(LauncherDiscoveryRequestBuilder.request()
                        .selectors(DiscoverySelectors.selectClasspathRoots(folders))
                        .filters(ClassNameFilter.includeClassNamePatterns("(?=[^$]*Test$).*(" + classes + ").*"))
                        .build());
        return plan.getRoots().stream()
                .flatMap(engine -> plan.getChildren(engine).stream())
                .flatMap(type -> plan.getChildren(type).stream().map(method -> of(type, method)))
                .sorted(Comparator.comparing(TestUnit::className))
                .toList();
    }

    private static TestUnit of(TestIdentifier container, TestIdentifier method) {
        Class<?> type = ((ClassSource) container.getSource().orElseThrow()).getJavaClass();
        boolean sharesFixture =
                !findAnnotatedMethods(type, BeforeAll.class, TOP_DOWN).isEmpty()
                        || !findAnnotatedMethods(type, AfterAll.class, TOP_DOWN).isEmpty()
                        || !findAnnotatedFields(type, AutoClose.class, ModifierSupport::isStatic)
                                .isEmpty();
        Set<String> tags = method.getTags().stream().map(TestTag::getName).collect(toSet());
        return new TestUnit(type.getName(), method.getUniqueId(), tags, sharesFixture);
    }
}
