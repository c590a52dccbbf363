package dev.jceed.internal.cli;

import dev.jceed.device.DeviceException;
import dev.jceed.fem.ConvergenceException;
import dev.jceed.fem.Ranks;
import dev.jceed.fem.SpatialFunction;
import dev.jceed.internal.bakeoff.Choices;
import dev.jceed.internal.bakeoff.Geometry;
import dev.jceed.internal.bakeoff.Layout;
import dev.jceed.internal.bakeoff.Size;
import dev.jceed.internal.bakeoff.Task;
import dev.jceed.internal.formula.Formula;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.RunLast;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** What every command shares: the types of options, the wording of errors, and the exit statuses. */
public final class Conventions {
    /** The clock's nanoseconds when {@code main} began, whose first step loads this class. */
    static final long LOADED = System.nanoTime();

    private Conventions() {}

    /** Starts MPI, which must come before any other thread loads a native library, and spares picocli some work. */
    static void begin() {
        System.getProperties().putIfAbsent("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        Ranks.world();
    }

    /** A parser for an object with picocli's annotations. It adds {@code --help} unless the command has that. */
    public static CommandLine commandLine(Object command) {
        CommandLine parser = new CommandLine(command);
        CommandSpec spec = parser.getCommandSpec();
        if (spec.findOption("--help") == null) {
            String words = "Show this help message and exit.";
            spec.addOption(OptionSpec.builder("-h", "--help")
                    .usageHelp(true)
                    .description(words)
                    .build());
        }
        return parser.registerConverter(Size.class, explaining(Size::parse))
                .registerConverter(Numbers.class, explaining(Numbers::parse))
                .registerConverter(Geometry.class, explaining(name -> Choices.named(name, Geometry.values())))
                .registerConverter(Layout.class, explaining(name -> Choices.named(name, Layout.values())))
                .registerConverter(Task.class, explaining(name -> Choices.named(name, Task.values())))
                .registerConverter(Coordinates.class, explaining(Coordinates::parse))
                .registerConverter(
                        SpatialFunction.class,
                        explaining(text -> Formula.parse(text).inSpace()))
                .setCaseInsensitiveEnumValuesAllowed(true)
                // Otherwise the formula -hypot(x,y) would be parsed as the option -h.
                .setAllowOptionsAsOptionParameters(true)
                .setExpandAtFiles(false)
                .setUsageHelpWidth(100)
                // Straight over the stream, so that checkError sees a full disk or a closed pipe.
                .setOut(new PrintWriter(System.out, true, System.out.charset()))
                .setExecutionStrategy(Conventions::execute)
                .setParameterExceptionHandler((misuse, _) -> explainMisuse(misuse))
                .setExecutionExceptionHandler((failure, line, _) -> explainFailure(failure, line));
    }

    /**
     * The body of a {@code main} method. The library's log lines then look like the command's own messages. Under a
     * launcher every rank runs the command, and what any but the first writes or logs is dropped, failures aside.
     */
    public static void runAndExit(CommandLine line, String[] arguments) {
        String logFormat = line.getCommandName() + ": %5$s%6$s%n";
        if (Ranks.world().rank() > 0) {
            line.setOut(new PrintWriter(Writer.nullWriter())).setErr(new PrintWriter(Writer.nullWriter()));
            logFormat = "";
        }
        System.getProperties().putIfAbsent("java.util.logging.SimpleFormatter.format", logFormat);
        System.exit(line.execute(arguments));
    }

    private static int execute(ParseResult parsed) {
        CommandLine line = parsed.commandSpec().commandLine();
        try {
            int status = new RunLast().execute(parsed);
            return line.getOut().checkError() ? fail(line, "Standard output could not be written") : status;
        } catch (OutOfMemoryError exhausted) {
            return fail(
                    line,
                    "Out of memory (" + exhausted.getMessage()
                            + "). Choose a smaller size, or a larger heap with JCEED_JAVA_OPTIONS=-Xmx16g");
        }
    }

    private static int explainMisuse(ParameterException misuse) {
        CommandLine line = misuse.getCommandLine();
        StringWriter text = new StringWriter();
        PrintWriter lines = new PrintWriter(text);
        lines.println(signed(line, misuse.getMessage()));
        UnmatchedArgumentException.printSuggestions(misuse, lines);
        lines.print("Try '" + line.getCommandSpec().qualifiedName() + " --help'.");
        return report(line, text.toString(), ExitCode.USAGE);
    }

    /** Any other exception is a fault of ours, and is shown with its stack trace. */
    private static int explainFailure(Exception failure, CommandLine line) {
        return switch (failure) {
            case IllegalArgumentException _ -> report(line, signed(line, failure.getMessage()), ExitCode.USAGE);
            case ConvergenceException _, DeviceException _, IllegalStateException _ -> fail(line, failure.getMessage());
            // A subclass's message may be a bare path.
            case IOException _ when failure.getClass() == IOException.class -> fail(line, failure.getMessage());
            case IOException _, UncheckedIOException _ -> fail(line, failure.toString());
            default -> {
                StringWriter trace = new StringWriter();
                failure.printStackTrace(new PrintWriter(trace));
                yield report(line, trace.toString().stripTrailing(), ExitCode.SOFTWARE);
            }
        };
    }

    private static int fail(CommandLine line, @Nullable String message) {
        return report(line, signed(line, message), ExitCode.SOFTWARE);
    }

    private static String signed(CommandLine line, @Nullable String message) {
        return line.getCommandSpec().root().name() + ": " + message;
    }

    /** Among several ranks it ends them all, and does not return. */
    private static int report(CommandLine line, String text, int status) {
        Ranks ranks = Ranks.world();
        if (ranks.count() > 1) {
            ranks.fail(text, status);
        }
        line.getErr().println(text);
        return status;
    }

    private static <T> ITypeConverter<T> explaining(Function<String, T> parser) {
        return text -> {
            try {
                return parser.apply(text);
            } catch (IllegalArgumentException refusal) {
                throw new TypeConversionException(refusal.getMessage());
            }
        };
    }
}
