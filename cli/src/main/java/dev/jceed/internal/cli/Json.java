package dev.jceed.internal.cli;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A JSON object that keeps its keys in order. The text is ASCII, so that it means the same in every locale and
 * encoding. JSON has no NaN and no infinity, so those become {@code null}.
 */
final class Json {
    private final Map<String, String> members = new LinkedHashMap<>();

    Json put(String key, String text) {
        return member(key, quoted(text));
    }

    Json put(String key, boolean value) {
        return member(key, Boolean.toString(value));
    }

    Json put(String key, long value) {
        return member(key, Long.toString(value));
    }

    Json put(String key, double value) {
        return member(key, number(value));
    }

    Json put(String key, double[] values) {
        return member(key, Arrays.stream(values).mapToObj(Json::number).collect(Collectors.joining(", ", "[", "]")));
    }

    Json put(String key, Json object) {
        return member(key, object.toString());
    }

    Json put(String key, List<Json> objects) {
        return member(key, block("[", objects.stream().map(Json::toString).toList(), "]"));
    }

    /** The whole object, indented, with no line break at its end. */
    @Override
    public String toString() {
        return block(
                "{",
                members.entrySet().stream()
                        .map(member -> quoted(member.getKey()) + ": " + member.getValue())
                        .toList(),
                "}");
    }

    private Json member(String key, String value) {
        members.put(key, value);
        return this;
    }

    private static String block(String open, List<String> items, String close) {
        return items.isEmpty()
                ? open + close
                : open + "\n" + String.join(",\n", items).indent(2) + close;
    }

    private static String number(double value) {
        return Double.isFinite(value) ? Double.toString(value) : "null";
    }

    private static String quoted(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '"' || c == '\\') {
                quoted.append('\\').append(c);
            } else if (c < ' ' || c > '~') {
                quoted.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                quoted.append(c);
            }
        }
        return quoted.append('"').toString();
    }
}
