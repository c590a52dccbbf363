package dev.jceed.internal.fem.plot;

/** Colours, as {@code 0xRRGGBB}. */
final class Colours {
    static final int PAPER = 0xFFFFFF;
    static final int INK = 0x202020;
    static final int FAINT = 0xE4E4E4;

    private static final int UNDEFINED = 0xFF00FF;

    /** Nine stops of viridis, the public-domain map of S. van der Walt and N. Smith. */
    private static final int[] SCALE = {
        0x440154, 0x472D7B, 0x3B528B, 0x2C728E, 0x21918C, 0x28AE80, 0x5EC962, 0xADDC30, 0xFDE725
    };

    /** From M. Okabe and K. Ito's set for colour-blind readers. */
    private static final int[] CURVES = {0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7, 0xE69F00, 0x56B4E9, 0x000000};

    private Colours() {}

    /** The colour of a value that lies so far from the least to the greatest. */
    static int scale(double fraction) {
        if (!Double.isFinite(fraction)) {
            return UNDEFINED;
        }
        double place = Math.clamp(fraction, 0, 1) * (SCALE.length - 1);
        int stop = Math.min((int) place, SCALE.length - 2);
        return mix(SCALE[stop], SCALE[stop + 1], place - stop);
    }

    static int curve(int index) {
        return CURVES[index % CURVES.length];
    }

    static int mix(int from, int to, double fraction) {
        int mixed = 0;
        for (int shift = 0; shift <= 16; shift += 8) {
            int channel = (from >> shift) & 0xFF;
            mixed |= (int) (channel + fraction * (((to >> shift) & 0xFF) - channel) + 0.5) << shift;
        }
        return mixed;
    }
}
