package dev.jceed.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.testing.Card;
import dev.jceed.testing.Mpirun;
import dev.jceed.testing.SimulatedNode;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a run of the command gave. */
record Outcome(int status, String out, String err) {
    /** Runs the command in this JVM. */
    static Outcome of(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments);
        return new Outcome(status, out.toString(), err.toString());
    }

    /** Runs the command on several ranks, each a JVM of its own. */
    static Outcome onRanks(Mpirun mpirun, int ranks, String... arguments) {
        return of(mpirun.run(ranks, Main.class, (Object[]) arguments));
    }

    /** The same on a {@link SimulatedNode}, where a command with no {@code --backend} takes its rank's device. */
    static Outcome onSimulatedNode(Mpirun mpirun, int ranks, Card card, String... arguments) {
        return of(SimulatedNode.run(mpirun, ranks, card, Main.class, (Object[]) arguments));
    }

    static Outcome of(Mpirun.Result result) {
        return new Outcome(result.status(), result.out(), result.err());
    }

    List<String> lines() {
        return out.lines().toList();
    }

    /** The first number with this key in the JSON of a run that succeeded. */
    double number(String key) {
        assertThat(status).as(err).isZero();
        Matcher found = Pattern.compile('"' + Pattern.quote(key) + "\": (-?[0-9][0-9.E-]*)")
                .matcher(out);
        assertThat(found.find()).as("%s in %s", key, out).isTrue();
        return Double.parseDouble(found.group(1));
    }
}
