import org.jspecify.annotations.NullMarked;

/** The {@code jceed} command. */
@NullMarked
module dev.jceed.cli {
    requires com.fasterxml.jackson.core;
    requires com.fasterxml.jackson.jr.ob;
    requires dev.jceed;
    requires dev.jceed.fem;
    requires info.picocli;
    requires jdk.management;

    opens dev.jceed.internal.cli to
            info.picocli;
}
