package dev.jceed.internal.cli;

import java.util.Locale;

/** Prints a field's values with 7 significant digits, or with more where a large offset would hide the variation. */
record Digits(int count) {
    private static final int FEWEST = 7;
    private static final int MOST = 15;

    /** A large value keeps this many decimals, since other parts of the mesh may hide its variation. */
    private static final int DECIMALS = 4;

    /** A variation under this share of the values is rounding. */
    private static final double ROUNDING = 1e-14;

    static final Digits USUAL = new Digits(FEWEST);

    /** For values from the least to the greatest. */
    static Digits between(double least, double greatest) {
        double magnitude = Math.max(-least, greatest);
        double width = greatest - least;
        double ofOffset = width > ROUNDING * magnitude ? Math.floor(Math.log10(magnitude / width)) : 0;
        double whole = Math.floor(Math.log10(magnitude)) + 1;
        return new Digits(Math.clamp((long) Math.max(FEWEST + ofOffset, whole + DECIMALS), FEWEST, MOST));
    }

    String of(double value) {
        return String.format(Locale.ROOT, "%." + count + "g", value);
    }
}
