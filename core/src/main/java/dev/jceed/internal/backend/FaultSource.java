package dev.jceed.internal.backend;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The physics of one operator or composite, as the source of failures. It is equal only to itself. */
public final class FaultSource {
    /** What each fault code means, from code 1. Empty on the CPU, where physics throws instead of storing a code. */
    final List<String> codes;

    private final String label;
    private final Failure.Kind kind;

    public FaultSource(String label, List<String> codes, Failure.Kind kind) {
        this.label = label;
        this.codes = codes;
        this.kind = kind;
    }

    public Failure failure(String description, @Nullable Throwable cause, long ticket) {
        return new Failure(kind, label + " failed: " + description, cause, ticket);
    }
}
