package dev.jceed.internal.fem.ranks;

import static dev.jceed.internal.fem.ranks.Abi.MPICH;
import static dev.jceed.internal.fem.ranks.Abi.OPEN_MPI;

import dev.jceed.internal.launcher.Launchers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * What a launcher tells a process before MPI has started.
 *
 * @param size the number of ranks, which some launchers keep to themselves
 * @param abis the MPIs that may work under it, the likeliest first
 */
record Launch(String launcher, int rank, OptionalInt size, List<Abi> abis) {
    private record LauncherVariables(String launcher, String mark, String rank, String size, List<Abi> abis) {}

    /**
     * An mpirun in a Slurm job starts its daemons with srun, whose variables the ranks inherit, so Slurm comes late. A
     * batch script has SLURM_PROCID too, but only srun's tasks have SLURM_STEP_NUM_TASKS. Slurm's Cray plugin sets
     * PALS_RANKID, but not PALS_LOCAL_SIZE.
     */
    private static final List<LauncherVariables> SIGNS = List.of(
            new LauncherVariables(
                    "Open MPI",
                    "OMPI_COMM_WORLD_SIZE",
                    "OMPI_COMM_WORLD_RANK",
                    "OMPI_COMM_WORLD_SIZE",
                    List.of(OPEN_MPI)),
            new LauncherVariables("Hydra", "MPI_LOCALNRANKS", "PMI_RANK", "PMI_SIZE", List.of(MPICH)),
            new LauncherVariables("Hydra", "MPI_LOCALNRANKS", "PMI_ID", "PMI_SIZE", List.of(MPICH)),
            new LauncherVariables("Flux", "FLUX_JOB_SIZE", "PMIX_RANK", "FLUX_JOB_SIZE", List.of(OPEN_MPI, MPICH)),
            new LauncherVariables("Flux", "FLUX_JOB_SIZE", "FLUX_TASK_RANK", "FLUX_JOB_SIZE", List.of(MPICH, OPEN_MPI)),
            new LauncherVariables("PALS", "PALS_LOCAL_SIZE", "PALS_RANKID", "PMI_SIZE", List.of(MPICH, OPEN_MPI)),
            new LauncherVariables(
                    "srun", "SLURM_STEP_NUM_TASKS", "PMIX_RANK", "SLURM_STEP_NUM_TASKS", List.of(OPEN_MPI, MPICH)),
            new LauncherVariables(
                    "srun", "SLURM_STEP_NUM_TASKS", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", List.of(MPICH, OPEN_MPI)),
            new LauncherVariables("PALS", "PALS_RANKID", "PALS_RANKID", "PMI_SIZE", List.of(MPICH, OPEN_MPI)),
            new LauncherVariables("A PMI launcher", "PMI_SIZE", "PMI_RANK", "PMI_SIZE", List.of(MPICH, OPEN_MPI)),
            new LauncherVariables("A PMIx launcher", "PMIX_RANK", "PMIX_RANK", "PMI_SIZE", List.of(OPEN_MPI, MPICH)));

    /** Nothing if the process is on its own: with no launcher, as a launcher's only rank, or with JCEED_MPI=off. */
    static Optional<Launch> of(Map<String, String> environment) {
        Map<String, String> variables = Launchers.withoutLeftovers(environment);
        String choice = variables.getOrDefault("JCEED_MPI", "");
        if (choice.equals("off")) {
            return Optional.empty();
        }
        return SIGNS.stream()
                .filter(sign -> variables.containsKey(sign.mark) && variables.containsKey(sign.rank))
                .findFirst()
                .map(sign -> new Launch(
                        sign.launcher,
                        Launchers.number(variables, sign.rank).orElseThrow(),
                        Launchers.number(variables, sign.size),
                        abis(choice, sign.abis)))
                .filter(launch -> !launch.size.equals(OptionalInt.of(1)));
    }

    private static List<Abi> abis(String choice, List<Abi> usual) {
        return switch (choice) {
            case "" -> usual;
            case "mpich" -> List.of(MPICH);
            case "openmpi" -> List.of(OPEN_MPI);
            default ->
                throw new IllegalArgumentException("JCEED_MPI is '" + choice + "', and must be off, mpich or openmpi");
        };
    }

    /** An MPI that cannot talk to the launcher starts all the same, and makes each process a world of its own. */
    boolean agreesWith(int worldRank, int worldSize) {
        return size.isPresent() ? size.getAsInt() == worldSize : worldSize > 1 || worldRank == rank;
    }

    @Override
    public String toString() {
        return launcher + " started this process as rank " + rank + (size.isPresent() ? " of " + size.getAsInt() : "");
    }
}
