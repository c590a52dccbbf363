package dev.jceed.internal.launcher;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * This process among those that a launcher started on its node, which share the node's devices and cores. It comes from
 * the launcher's variables, and needs no MPI.
 *
 * @param variable the one that gave the rank
 * @param rank on the node, from 0
 * @param ranks on the node, or 1 if the launcher does not say
 */
public record Placement(String variable, int rank, int ranks) {
    private static final Placement ALONE = new Placement("", 0, 1);

    /** The variables of the rank and of the count, for launchers that may run inside a job of Flux or Slurm. */
    private static final List<Map.Entry<String, String>> LAUNCHERS = List.of(
            Map.entry("OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"),
            Map.entry("MPI_LOCALRANKID", "MPI_LOCALNRANKS"),
            Map.entry("MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE"));

    /** In {@code 4(x2),3}, two nodes have four tasks each, and the third has three. */
    private static final Pattern SLURM_NODES = Pattern.compile("([0-9]{1,9})(?:\\(x([0-9]{1,9})\\))?");

    private static final Pattern CPU_MASK = Pattern.compile("(?m)^Cpus_allowed:\\s*([0-9a-f,]+)$");

    public static Placement current() {
        return of(System.getenv());
    }

    public static Placement of(Map<String, String> environment) {
        Map<String, String> variables = Launchers.withoutLeftovers(environment);
        return LAUNCHERS.stream()
                .flatMap(launcher -> named(variables, launcher.getKey(), launcher.getValue()).stream())
                .findFirst()
                .or(() -> underFlux(variables))
                // Slurm's Cray plugin sets PALS_LOCAL_RANKID too, but only PALS itself sets PALS_LOCAL_SIZE.
                .or(() -> variables.containsKey("PALS_LOCAL_SIZE")
                        ? named(variables, "PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE")
                        : underSrun(variables))
                .or(() -> named(variables, "PALS_LOCAL_RANKID", "PMI_LOCAL_SIZE"))
                .orElse(ALONE);
    }

    private static Optional<Placement> named(Map<String, String> variables, String rank, String count) {
        return named(variables, rank, () -> number(variables, count).orElse(1));
    }

    private static Optional<Placement> named(Map<String, String> variables, String name, IntSupplier count) {
        OptionalInt rank = number(variables, name);
        return rank.isEmpty()
                ? Optional.empty()
                : Optional.of(new Placement(name, rank.getAsInt(), Math.max(1, count.getAsInt())));
    }

    /** Flux gives no count for a node, so the tasks are taken to be spread evenly. */
    private static Optional<Placement> underFlux(Map<String, String> variables) {
        return named(
                variables,
                "FLUX_TASK_LOCAL_ID",
                () -> Math.ceilDiv(
                        number(variables, "FLUX_JOB_SIZE").orElse(1),
                        Math.max(1, number(variables, "FLUX_JOB_NNODES").orElse(1))));
    }

    /** A batch script has SLURM_LOCALID too, but only srun's tasks have the variables of a step. */
    private static Optional<Placement> underSrun(Map<String, String> variables) {
        return Optional.ofNullable(variables.get("SLURM_STEP_TASKS_PER_NODE"))
                .flatMap(tasks -> named(
                        variables,
                        "SLURM_LOCALID",
                        () -> tasksOn(number(variables, "SLURM_NODEID").orElse(0), tasks)));
    }

    /** Hydra gives -1 for what it does not know. */
    private static OptionalInt number(Map<String, String> variables, String name) {
        return "-1".equals(variables.get(name)) ? OptionalInt.empty() : Launchers.number(variables, name);
    }

    private static int tasksOn(int node, String tasks) {
        long nodes = 0;
        for (Matcher alike = SLURM_NODES.matcher(tasks); alike.find(); ) {
            nodes += alike.group(2) == null ? 1 : Integer.parseInt(alike.group(2));
            if (node < nodes) {
                return Integer.parseInt(alike.group(1));
            }
        }
        return 1;
    }

    /** A launcher that shows each rank only its own device leaves one to choose from. */
    public int deviceAmong(int devices) {
        return rank % devices;
    }

    /** This rank's share of the processors. */
    public int threads() {
        int processors = Runtime.getRuntime().availableProcessors();
        if (ranks == 1) {
            return processors;
        }
        int own = allowedCpus(ProcessHandle.current()).orElse(processors);
        return threads(processors, own, launcherCpus().orElse(own));
    }

    /**
     * A launcher that binds ranks, to cores or to sockets, cuts its CPUs into sets and deals the ranks out to them.
     *
     * @param processors what Java counts: the rank's CPUs, or fewer under a container's quota, which all ranks share
     * @param own the CPUs that the rank may run on
     * @param all those that the launcher had to give
     */
    int threads(int processors, int own, int all) {
        int sets = Math.max(1, all / own);
        int sharers = processors < own ? ranks : Math.ceilDiv(ranks, sets);
        return Math.max(1, processors / sharers);
    }

    /** The CPUs of the launcher, which is the nearest ancestor that is no rank itself. */
    private OptionalInt launcherCpus() {
        if (variable.startsWith("SLURM")) {
            // Slurm's daemon may have the whole node, of which the step has a part.
            return number(System.getenv(), "SLURM_CPUS_ON_NODE");
        }
        return Launchers.ancestors()
                .filter(process -> !("\0" + Launchers.read(process, "environ")).contains("\0" + variable + "="))
                .findFirst()
                .map(Placement::allowedCpus)
                .orElse(OptionalInt.empty());
    }

    private static OptionalInt allowedCpus(ProcessHandle process) {
        Matcher mask = CPU_MASK.matcher(Launchers.read(process, "status"));
        return mask.find()
                ? OptionalInt.of(new BigInteger(mask.group(1).replace(",", ""), 16).bitCount())
                : OptionalInt.empty();
    }
}
