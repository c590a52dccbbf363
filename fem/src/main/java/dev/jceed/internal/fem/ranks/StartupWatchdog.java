package dev.jceed.internal.fem.ranks;

import dev.jceed.internal.launcher.Launchers;
import dev.jceed.internal.launcher.Placement;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.regex.Pattern;

/**
 * Gives up on MPI's start when a rank will not come. MPI waits for all of them, and a launcher does not mind a rank
 * that ends before any has called MPI.
 */
final class StartupWatchdog implements IntConsumer {
    private static final String LIMIT = "JCEED_MPI_START_SECONDS";
    private static final int USUAL_LIMIT = 300;

    /** The launcher may still be starting the others at the first look. */
    private static final int LOOKS = 2;

    /** Hydra's program that starts the ranks of a node, and those of Open MPI 4 and 5. */
    private static final Pattern STARTER = Pattern.compile(".*(pmi_proxy|/orterun|/orted|/prte|/prterun|/prted)");

    private final int limit;
    private final int ranksOnNode;
    private int looksWithRanksMissing;

    StartupWatchdog(Map<String, String> variables) {
        limit = Launchers.number(variables, LIMIT).orElse(USUAL_LIMIT);
        ranksOnNode = Placement.of(variables).ranks();
    }

    @Override
    public void accept(int seconds) {
        boolean missing = starter()
                .filter(starter ->
                        starter.children().filter(StartupWatchdog::isRunning).count() < ranksOnNode)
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

    /** The parent of all ranks on the node. */
    private static Optional<ProcessHandle> starter() {
        return Launchers.ancestors()
                .filter(process ->
                        STARTER.matcher(process.info().command().orElse("")).matches())
                .findFirst();
    }

    /** A child that has ended stays listed until its parent asks, in the state Z, which follows its name. */
    static boolean isRunning(ProcessHandle process) {
        String stat = Launchers.read(process, "stat");
        return stat.isEmpty() ? process.isAlive() : !stat.startsWith(") Z", stat.lastIndexOf(')'));
    }
}
