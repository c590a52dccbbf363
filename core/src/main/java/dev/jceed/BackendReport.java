package dev.jceed;

import java.util.List;

/**
 * Whether one backend works on this machine.
 *
 * @param resource its name for {@link Ceed#open(String)}
 * @param details lines for a person: libraries found or paths tried, versions, devices, memory mode
 */
public record BackendReport(String resource, boolean available, List<String> details) {
    /** Copies the details. */
    public BackendReport {
        details = List.copyOf(details);
    }
}
