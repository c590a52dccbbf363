package dev.jceed.internal.cli;

import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/** The entry point. */
@Command(
        name = "jceed",
        description = "Matrix-free, high-order finite element operators on AMD and NVIDIA GPUs.",
        subcommands = {BpCommand.class, DoctorCommand.class},
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT)
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        Conventions.runAndExit(commandLine(), arguments);
    }

    static CommandLine commandLine() {
        return Conventions.commandLine(new Main());
    }

    static final class Version implements IVersionProvider {
        /** The jar's manifest has the version on the class path, and its module descriptor on the module path. */
        static String text() {
            String version = Main.class.getModule().isNamed()
                    ? Main.class.getModule().getDescriptor().rawVersion().orElse(null)
                    : Main.class.getPackage().getImplementationVersion();
            return "jceed " + Objects.requireNonNullElse(version, "(unpackaged)");
        }

        @Override
        public String[] getVersion() {
            return new String[] {text()};
        }
    }
}
