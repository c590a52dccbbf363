package dev.jceed.internal.cli;

import dev.jceed.Ceed;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ScopeType;

/** The entry point. */
@Command(
        name = "jceed",
        description = "Matrix-free, high-order finite element operators on AMD and NVIDIA GPUs.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT)
public final class Main {
    private static final List<String> COMMANDS = List.of("mesh", "poisson", "solid", "bp", "doctor");

    private Main() {}

    public static void main(String[] arguments) {
        Conventions.begin();
        String first = arguments.length == 0 ? "" : arguments[0];
        if (first.equals("poisson") || first.equals("solid")) {
            HeadStart.begin(List.of(arguments));
        }
        // Reflecting on the options of the commands that are not asked for would take tens of milliseconds.
        Conventions.runAndExit(commandLine(COMMANDS.contains(first) ? List.of(first) : COMMANDS), arguments);
    }

    static CommandLine commandLine() {
        return commandLine(COMMANDS);
    }

    private static CommandLine commandLine(List<String> commands) {
        CommandSpec jceed = CommandSpec.forAnnotatedObject(new Main());
        for (String name : commands) {
            jceed.addSubcommand(
                    name,
                    CommandSpec.forAnnotatedObject(
                            switch (name) {
                                case "mesh" -> new MeshCommand();
                                case "poisson" -> new PoissonCommand();
                                case "solid" -> new SolidCommand();
                                case "bp" -> new BpCommand();
                                default -> new DoctorCommand();
                            }));
        }
        return Conventions.commandLine(jceed);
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
