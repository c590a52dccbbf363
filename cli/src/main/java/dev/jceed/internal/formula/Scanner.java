package dev.jceed.internal.formula;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a formula into tokens, and formats an error at one of them. */
final class Scanner {
    enum Kind {
        NUMBER,
        NAME,
        SYMBOL,
        END
    }

    record Token(Kind kind, String text, int start) {
        @Override
        public String toString() {
            return kind == Kind.END ? "the end" : "'" + excerpt(text, 0) + "'";
        }
    }

    static final int MAX_LENGTH = 10_000;

    private static final int EXCERPT = 60;
    private static final Pattern TOKEN = Pattern.compile("[\\s\\h]*+(?:(?<NUMBER>(?:\\d++\\.?+\\d*+|\\.\\d++)"
            + "(?:[eE][-+]?\\d++)?)|(?<NAME>[\\p{L}_][\\p{L}\\d_]*+)|(?<SYMBOL>\\*\\*|[<>]=|(?s:.))|(?<END>\\z))");

    private final String text;
    private final Matcher matcher;
    private Token next;

    Scanner(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new IllegalArgumentException(
                    "a formula may have " + MAX_LENGTH + " characters, and this one has " + text.length());
        }
        this.text = text;
        matcher = TOKEN.matcher(text);
        next = scan(matcher, 0);
    }

    private static Token scan(Matcher matcher, int from) {
        if (matcher.find(from)) {
            for (Kind kind : Kind.values()) {
                if (matcher.start(kind.name()) >= 0) {
                    return new Token(kind, matcher.group(kind.name()), matcher.start(kind.name()));
                }
            }
        }
        throw new AssertionError("any text starts with a token");
    }

    Token peek() {
        return next;
    }

    Token take() {
        Token taken = next;
        next = scan(matcher, taken.start + taken.text.length());
        return taken;
    }

    /** Takes the next token if it is this symbol. */
    boolean skip(String symbol) {
        boolean found = next.text.equals(symbol);
        if (found) {
            take();
        }
        return found;
    }

    /** The text from a token up to the next one to be taken. */
    String since(Token first) {
        return text.substring(first.start, next.start).strip();
    }

    IllegalArgumentException error(Token at, String cause) {
        return new IllegalArgumentException("in the formula '" + excerpt(text, at.start) + "', at character "
                + (text.codePointCount(0, at.start) + 1) + ": " + cause);
    }

    /** One short line of a text, around a place in it. */
    static String excerpt(String text, int around) {
        int from = Math.max(0, Math.min(around - EXCERPT / 2, text.length() - EXCERPT));
        int to = Math.min(text.length(), from + EXCERPT);
        return (from > 0 ? "..." : "")
                + text.substring(from, to).replaceAll("[\\p{Cc}\\v]", " ")
                + (to < text.length() ? "..." : "");
    }
}
