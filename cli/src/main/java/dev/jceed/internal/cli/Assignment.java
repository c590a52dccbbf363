package dev.jceed.internal.cli;

import dev.jceed.fem.Group;
import dev.jceed.fem.Mesh;
import dev.jceed.fem.SpatialFunction;
import dev.jceed.internal.formula.Formula;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An option's {@code GROUP=VALUE}. A group's name may hold anything, so the split is at the last '=' that is no part of a
 * formula's comparison.
 *
 * @param group empty if there is no such '='
 */
record Assignment(String group, String value) {
    private static final Pattern SPLIT = Pattern.compile("(.*)(?<![<>=])=(?!=)(.*)", Pattern.DOTALL);

    private static Assignment parse(String text) {
        Matcher split = SPLIT.matcher(text);
        if (!split.matches()) {
            return new Assignment("", text);
        }
        if (split.group(1).isBlank()) {
            throw new IllegalArgumentException("'" + text + "' has no group before its '='");
        }
        return new Assignment(split.group(1).strip(), split.group(2));
    }

    /** A group's name that the mesh knows takes precedence, even if it ends in a character such as '&lt;'. */
    static Assignment parse(String text, Mesh mesh) {
        return mesh.groups().stream()
                .map(Group::name)
                .filter(name -> text.startsWith(name + "="))
                .max(Comparator.comparingInt(String::length))
                .filter(name ->
                        !SPLIT.matcher(text.substring(name.length() + 1)).matches())
                .map(name -> new Assignment(name, text.substring(name.length() + 1)))
                .orElseGet(() -> parse(text));
    }

    static List<Assignment> parse(List<String> texts, Mesh mesh) {
        return texts.stream().map(text -> parse(text, mesh)).toList();
    }

    static boolean isGroup(Mesh mesh, String name) {
        return mesh.groups().stream().anyMatch(group -> group.name().equals(name));
    }

    /** Returns the group, or throws with a rule such as "--flux needs GROUP=G" if none was given. */
    String requiredGroup(String rule) {
        if (!hasGroup()) {
            throw new IllegalArgumentException(rule + ", not '" + value + "'");
        }
        return group;
    }

    boolean hasGroup() {
        return !group.isEmpty();
    }

    /** The value, as a formula in x, y and z. */
    SpatialFunction function() {
        return Formula.parse(value).inSpace();
    }
}
