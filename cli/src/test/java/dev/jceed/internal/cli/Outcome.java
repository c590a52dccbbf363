package dev.jceed.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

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
