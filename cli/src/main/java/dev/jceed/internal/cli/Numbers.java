package dev.jceed.internal.cli;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** An option's list of small positive numbers and ranges, such as {@code 1,3,5-8}, in order and without repeats. */
public record Numbers(List<Integer> values) {
    private static final Pattern RANGE = Pattern.compile("(\\d{1,2})(?:-(\\d{1,2}))?");

    static Numbers parse(String text) {
        return new Numbers(Arrays.stream(text.split(",", -1))
                .flatMapToInt(Numbers::range)
                .distinct()
                .boxed()
                .toList());
    }

    private static IntStream range(String text) {
        Matcher range = RANGE.matcher(text.strip());
        if (range.matches()) {
            int first = Integer.parseInt(range.group(1));
            int last = range.group(2) == null ? first : Integer.parseInt(range.group(2));
            if (1 <= first && first <= last) {
                return IntStream.rangeClosed(first, last);
            }
        }
        throw new IllegalArgumentException(
                "'" + text + "' is neither a number from 1 to 99 nor a rising range, such as 1-8");
    }
}
