package dev.jceed.testing.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;

/**
 * How one case of a test ended. It travels from a worker as one line.
 *
 * @param detail the stack trace of a failure, or the reason for a skip
 */
record CaseResult(Status status, String name, double seconds, String detail) {
    enum Status {
        PASSED,
        FAILED,
        SKIPPED
    }

    String encode() {
        return status + " " + URLEncoder.encode(name, UTF_8) + " " + seconds + " " + URLEncoder.encode(detail, UTF_8);
    }

    static CaseResult decode(String line) {
        String[] words = line.split(" ", -1);
        return new CaseResult(
                Status.valueOf(words[0]),
                URLDecoder.decode(words[1], UTF_8),
                Double.parseDouble(words[2]),
                URLDecoder.decode(words[3], UTF_8));
    }

    /** The same result, with what the test printed after its detail if it failed. */
    CaseResult withOutput(CharSequence output) {
        return status != Status.FAILED || output.isEmpty()
                ? this
                : new CaseResult(status, name, seconds, detail + "It printed:\n" + output);
    }
}
