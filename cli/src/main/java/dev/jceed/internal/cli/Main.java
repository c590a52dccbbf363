package dev.jceed.internal.cli;

import dev.jceed.Ceed;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/** The entry point. */
@Command(
        name = "jceed",
        description = "Matrix-free, high-order finite element operators on AMD and NVIDIA GPUs.",
        subcommands = {MeshCommand.class, PoissonCommand.class, SolidCommand.class, BpCommand.class, DoctorCommand.class
        },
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
        static String text() {
            return "jceed " + Ceed.version();
        }

        @Override
        public String[] getVersion() {
            return new String[] {text()};
        }
    }
}
