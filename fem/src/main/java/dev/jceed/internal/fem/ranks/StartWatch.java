package dev.jceed.internal.fem.ranks;

import java.util.Map;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.stream.Stream;

/**
 * Gives up on MPI's start when a rank will not come. MPI waits for all of them, and neither Hydra nor srun minds a
 * rank that ends before it has called MPI.
 */
final class StartWatch implements IntConsumer {
    private static final String LIMIT = "JCEED_MPI_START_SECONDS";
    private static final int USUAL_LIMIT = 300;

    /** Hydra may still be starting the others at the first look. */
    private static final int LOOKS = 2;

    private final int limit;
    private final int ranksOnNode;
    private int looksWithRanksMissing;

    StartWatch(Map<String, String> variables) {
        limit = Launch.number(variables, LIMIT).orElse(USUAL_LIMIT);
        ranksOnNode = Launch.number(variables, "MPI_LOCALNRANKS").orElse(0);
    }

    @Override
    public void accept(int seconds) {
        boolean missing = hydraProxy()
                .filter(proxy -> proxy.children().filter(StartWatch::isRunning).count() < ranksOnNode)
                .isPresent();
        looksWithRanksMissing = missing ? looksWithRanksMissing + 1 : 0;
        if (looksWithRanksMissing >= LOOKS) {
            throw new IllegalStateException("Another rank on this node ended before it started MPI.");
        }
        if (seconds >= limit) {
            throw new IllegalStateException("Not all ranks have started MPI after " + seconds
                    + " seconds. One may have ended. If they need longer, set " + LIMIT + ".");
        }
    }

    /** The parent of all ranks on the node. A script may stand between it and a JVM. */
    private static Optional<ProcessHandle> hydraProxy() {
        return Stream.iterate(
                        ProcessHandle.current().parent(), Optional::isPresent, up -> up.flatMap(ProcessHandle::parent))
                .flatMap(Optional::stream)
                .filter(process -> process.info().command().orElse("").endsWith("pmi_proxy"))
                .findFirst();
    }

    /** A child that has ended stays listed until its parent asks, but with no command. */
    private static boolean isRunning(ProcessHandle process) {
        return process.info().command().isPresent();
    }
}
