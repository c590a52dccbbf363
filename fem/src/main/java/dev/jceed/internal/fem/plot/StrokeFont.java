package dev.jceed.internal.fem.plot;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.text.Normalizer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Text in the pen strokes of {@code glyphs.txt}. Letters lose their accents, and what is then not ASCII becomes '?'. */
final class StrokeFont {
    private static final int ADVANCE = 12;
    private static final int UNIT = 2;
    private static final int MIDDLE = 5;
    private static final Map<Character, List<String>> GLYPHS = load();

    private StrokeFont() {}

    private static Map<Character, List<String>> load() {
        try (InputStream in = Objects.requireNonNull(StrokeFont.class.getResourceAsStream("glyphs.txt"))) {
            return new String(in.readAllBytes(), US_ASCII)
                    .lines()
                    .filter(line -> !line.startsWith("//"))
                    .collect(Collectors.toUnmodifiableMap(
                            line -> line.charAt(0),
                            line -> List.of(line.substring(2).split(" ", -1))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String plain(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFKD)
                .replaceAll("\\p{M}", "")
                .replaceAll("[^ -~]", "?");
    }

    static int width(String text) {
        return ADVANCE * plain(text).length();
    }

    static void draw(Canvas canvas, String text, int left, int middle) {
        String letters = plain(text);
        for (int i = 0; i < letters.length(); i++) {
            for (String stroke : GLYPHS.getOrDefault(letters.charAt(i), List.of())) {
                trace(canvas, stroke, left + ADVANCE * i + UNIT, middle + UNIT * MIDDLE);
            }
        }
    }

    private static void trace(Canvas canvas, String stroke, int left, int bottom) {
        for (int at = 0; at + 2 < stroke.length(); at += 2) {
            canvas.line(
                    left + offset(stroke, at),
                    bottom - offset(stroke, at + 1),
                    left + offset(stroke, at + 2),
                    bottom - offset(stroke, at + 3),
                    1.4,
                    Colours.INK);
        }
    }

    private static int offset(String stroke, int at) {
        return UNIT * (stroke.charAt(at) - '0');
    }
}
