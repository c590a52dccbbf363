package dev.jceed.internal.fem.ranks;

import dev.jceed.internal.bindings.mpi.Mpi;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The run that this process is part of. */
public final class World {
    private static @Nullable Communicator world;

    private World() {}

    /**
     * Under a launcher, the first call starts MPI and waits for the other ranks. If that fails it ends the process,
     * since a program that caught an exception would go on as one of many copies.
     */
    public static Communicator get() {
        try {
            return start();
        } catch (IllegalArgumentException | IllegalStateException e) {
            Exit.say("jceed: " + e.getMessage());
            Exit.with(1);
            throw e;
        }
    }

    /** Ends the run, and does not return. */
    public static void fail(String message, int status) {
        if (get() instanceof MpiCommunicator ranks) {
            ranks.shutdown().fail(message, status);
        } else {
            Exit.say(message);
            Exit.with(status);
        }
    }

    private static synchronized Communicator start() {
        if (world == null) {
            Map<String, String> variables = System.getenv();
            world = Launch.of(variables)
                    .map(launch -> join(launch, new StartupWatchdog(variables)))
                    .orElse(SerialCommunicator.RANK);
        }
        return world;
    }

    private static Communicator join(Launch launch, StartupWatchdog watch) {
        try {
            Mpi mpi = Abi.loadFirst(launch.abis());
            MpiProcess process = new MpiProcess(mpi, watch);
            MpiChannel channel = new MpiChannel(mpi);
            if (!launch.agreesWith(channel.rank(), channel.size())) {
                process.finish();
                throw new IllegalStateException("But " + mpi.file() + " sees a world of " + channel.size()
                        + ", so it is not this launcher's MPI. Choose another with JCEED_MPI=mpich, JCEED_MPI=openmpi"
                        + " or JCEED_MPI_PATH, or give srun the right --mpi. JCEED_MPI=off runs independent copies.");
            }
            CallCounter calls = new CallCounter();
            MpiShutdown shutdown = new MpiShutdown(process, new MpiChannel(mpi), calls);
            shutdown.install();
            return new MpiCommunicator(channel, calls, shutdown);
        } catch (IllegalStateException e) {
            throw new IllegalStateException(launch + ". " + e.getMessage(), e);
        }
    }
}
