package dev.jceed;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Writes random bodies of nested branches, loops, jumps, stores and faults, as Java source. Each ends on any input. */
final class RandomBodyWriter {
    static final int SIZE = 4;

    /** What the bodies use, as members of the class that holds them. */
    static final String MEMBERS = """
            record R(double p, int q) { R next(double t) { return t > p ? new R(t, q + 1) : this; } }
            static final class C { double v; }
            static final double[] T = {0.5, -1.5, 2.25, 3.5, -0.75, 1.125, 0.25};
            """;

    private final Random random;
    private final List<String> loops = new ArrayList<>();
    private int names;

    RandomBodyWriter(long seed) {
        random = new Random(seed);
    }

    String body() {
        return "(x, y) -> {\ndouble a = x[0], b = 1; int i = (int) (x[1] * 3), j = 0; boolean f = x[2] > 0;\n"
                + "double[] u = {x[3], 0, 1, 2}, w = new double[4], big = new double[40];\n"
                + "R r = new R(x[2], 0); C c = new C(), d = new C();\n"
                + block(3) + block(3)
                + "y[0] += a + u[1] + big[7]; y[1] += b + w[2] + d.v; y[2] += i + j + c.v; y[3] += f ? r.p() : r.q();\n}";
    }

    private String block(int depth) {
        StringBuilder text = new StringBuilder();
        for (int n = 1 + random.nextInt(3); n > 0; n--) {
            text.append(depth > 0 && random.nextInt(5) < 3 ? compound(depth - 1) : simple())
                    .append('\n');
        }
        return text.toString();
    }

    private String compound(int depth) {
        return switch (random.nextInt(7)) {
            case 0 -> "if (" + condition(2) + ") {\n" + block(depth) + "}";
            case 1, 2 -> "if (" + condition(2) + ") {\n" + block(depth) + "} else {\n" + block(depth) + "}";
            case 3 ->
                "switch (" + whole(1) + " & 3) {\ncase 0:\n" + block(depth) + "case 2:\n" + block(depth)
                        + "break;\ndefault:\n" + block(0) + "}";
            default -> loop(depth);
        };
    }

    private String loop(int depth) {
        String k = "k" + names++;
        String bound = pick("2", "3", "20", "((int) (x[" + random.nextInt(SIZE) + "] * 9) & 3)");
        String more = random.nextInt(4) == 0 ? " && " + condition(1) : "";
        loops.add(k);
        String body = block(depth);
        loops.removeLast();
        return random.nextInt(3) > 0
                ? "L%1$s: for (int %1$s = 0; %1$s < %2$s%3$s; %1$s++) {\n%4$s}".formatted(k, bound, more, body)
                : "{ int %1$s = 0; L%1$s: do {\n%4$s} while (++%1$s < %2$s%3$s); }".formatted(k, bound, more, body);
    }

    private String simple() {
        return switch (random.nextInt(loops.isEmpty() ? 13 : 17)) {
            case 0, 1 -> pick("a", "b", "c.v", "d.v") + " = " + real(2) + ";";
            case 2 -> pick("i", "j") + " = " + whole(2) + ";";
            case 3 -> "f = " + condition(2) + ";";
            case 4, 5 -> pick("u", "w", "y") + "[" + whole(1) + " & 3] " + pick("=", "+=") + " " + real(1) + ";";
            case 6 -> "big[" + whole(1) + " & 31] += " + real(1) + ";";
            case 7 -> pick("r = r.next(" + real(1) + ");", "r = new R(" + real(1) + ", r.q());");
            case 8 -> pick("{ double[] t = u; u = w; w = t; }", "{ C t = c; c = d; d = t; }");
            case 9 -> pick("w = u.clone();", "u = new double[] {w[1], a, u[0], b};", "c = new C();");
            case 10 ->
                "if (" + condition(1) + " && x[" + random.nextInt(SIZE) + "] > 2) { y[1] = " + real(1) + "; return; }";
            case 11 -> "if (" + condition(1) + " && x[" + random.nextInt(SIZE) + "] > 2.7) throw new Error(\"\" + a);";
            case 12 ->
                "if (x[" + random.nextInt(SIZE) + "] > 2) b = T[" + whole(1) + " & 7] + 5 / (" + whole(1) + " | i);";
            default ->
                "if (" + condition(1) + ") " + pick("break", "continue") + " L"
                        + loops.get(random.nextInt(loops.size())) + ";";
        };
    }

    private String real(int depth) {
        return switch (random.nextInt(depth == 0 ? 3 : 8)) {
            case 0, 1 -> pick("a", "b", "r.p()", "c.v", "d.v", "u[0]", "w[3]", "1.5");
            case 2 -> "x[" + random.nextInt(SIZE) + "]";
            case 3, 4 -> "(" + real(depth - 1) + pick(" + ", " - ", " * 0.5 * ") + real(depth - 1) + ")";
            case 5 -> pick("u", "w", "x", "T", "big") + "[" + whole(depth - 1) + " & 3]";
            case 6 -> "(" + condition(depth - 1) + " ? " + real(depth - 1) + " : " + whole(depth - 1) + ")";
            default -> "(" + real(depth - 1) + " % 2.5)";
        };
    }

    private String whole(int depth) {
        return switch (random.nextInt(depth == 0 ? 2 : 4)) {
            case 0 -> pick("i", "j", "r.q()", "1", "2");
            case 1 -> loops.isEmpty() ? "j" : loops.get(random.nextInt(loops.size()));
            case 2 -> "(" + whole(depth - 1) + pick(" + ", " - ", " * ", " ^ ") + whole(depth - 1) + ")";
            default -> "((int) (5 * " + real(depth - 1) + "))";
        };
    }

    private String condition(int depth) {
        return switch (random.nextInt(depth == 0 ? 4 : 7)) {
            case 0, 1 -> real(0) + pick(" < ", " <= ", " > ", " >= ") + real(0);
            case 2 -> whole(0) + pick(" < ", " == ", " != ", " >= ") + whole(0);
            case 3 -> "f";
            case 4 -> "!(" + condition(depth - 1) + ")";
            default -> "(" + condition(depth - 1) + pick(" && ", " || ") + condition(depth - 1) + ")";
        };
    }

    private String pick(String... options) {
        return options[random.nextInt(options.length)];
    }
}
