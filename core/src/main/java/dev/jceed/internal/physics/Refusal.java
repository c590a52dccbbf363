package dev.jceed.internal.physics;

import org.jspecify.annotations.Nullable;

/** The error for Java that cannot be translated, with a suggested rewrite. It gains its file and line as it propagates. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String construct;
    private final String rewrite;
    private final boolean limit;
    private String location = "";

    Refusal(String construct, String rewrite) {
        this(construct, rewrite, false, null);
    }

    Refusal(String construct, String rewrite, Throwable cause) {
        this(construct, rewrite, false, cause);
    }

    private Refusal(String construct, String rewrite, boolean limit, @Nullable Throwable cause) {
        super(null, cause, false, false);
        this.construct = construct;
        this.rewrite = rewrite;
        this.limit = limit;
    }

    /** A refusal of the body's size, which no other way of translating a part of it can cure. */
    static Refusal pastLimit(String construct, String rewrite) {
        return new Refusal(construct, rewrite, true, null);
    }

    boolean isLimit() {
        return limit;
    }

    /** Sets where it happened, unless an inner frame already has. */
    Refusal at(String where) {
        if (location.isEmpty()) {
            location = where;
        }
        return this;
    }

    @Override
    public String getMessage() {
        return (location.isEmpty() ? "" : location + ": ") + "cannot translate " + construct + ". " + rewrite + ".";
    }
}
