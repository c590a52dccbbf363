import org.jspecify.annotations.NullMarked;

/** The {@code jceed} command. */
@NullMarked
module dev.jceed.cli {
    requires dev.jceed;
    requires dev.jceed.fem;
    requires info.picocli;
    requires jdk.management;

    opens dev.jceed.internal.cli to
            info.picocli;
}
