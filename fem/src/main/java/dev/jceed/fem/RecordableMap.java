package dev.jceed.fem;

/**
 * A map whose apply makes the same calls every time, and only such calls as {@link dev.jceed.Ceed#record} takes. On a GPU
 * a solver then records its iteration once, and replays it without running the map's Java code again.
 *
 * <p>{@code RecordableMap matrix = operator::apply} is one. Forms and jceed's preconditioners are too.
 */
@FunctionalInterface
public interface RecordableMap extends LinearMap {
    /** Whether that holds now. A map that exchanges values between ranks says no. Solvers ask before each solve. */
    default boolean isRecordable() {
        return true;
    }
}
