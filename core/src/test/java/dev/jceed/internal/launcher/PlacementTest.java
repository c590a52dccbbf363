package dev.jceed.internal.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.jceed.Ceed;
import dev.jceed.testing.Mpirun;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class PlacementTest {
    private static final String SRUN = "SLURM_STEP_TASKS_PER_NODE=4(x2),3,2(x10) SLURM_LOCALID=1 ";
    private static final String FLUX = "FLUX_URI=local:///run/flux/local FLUX_TASK_LOCAL_ID=3 ";

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "HOME=/; 0; 1",
                "OMPI_COMM_WORLD_LOCAL_RANK=2 OMPI_COMM_WORLD_LOCAL_SIZE=4 OMPI_COMM_WORLD_RANK=6; 2; 4",
                "MPI_LOCALRANKID=3 MPI_LOCALNRANKS=5 PMI_RANK=8; 3; 5",
                "PALS_LOCAL_RANKID=1 PALS_LOCAL_SIZE=8; 1; 8",
                "PALS_LOCAL_RANKID=1 PMI_LOCAL_SIZE=8; 1; 8",
                FLUX + "FLUX_JOB_SIZE=8 FLUX_JOB_NNODES=2; 3; 4",
                FLUX + "FLUX_JOB_SIZE=9 FLUX_JOB_NNODES=2 PALS_LOCAL_RANKID=0 PALS_LOCAL_SIZE=1; 3; 5",
                "FLUX_URI=local:///run/flux/local PALS_RANKID=1 PALS_LOCAL_RANKID=1 PALS_LOCAL_SIZE=2; 0; 1",
                "MPI_LOCALRANKID=-1 MPI_LOCALNRANKS=-1; 0; 1",
                "SLURM_LOCALID=0 SLURM_TASKS_PER_NODE=4; 0; 1",
                SRUN + "SLURM_NODEID=1; 1; 4",
                SRUN + "SLURM_NODEID=2; 1; 3",
                SRUN + "SLURM_NODEID=12; 1; 2",
                SRUN + "SLURM_NODEID=0 MPI_LOCALRANKID=5 MPI_LOCALNRANKS=6; 5; 6"
            })
    void theInnermostLauncherGivesTheRankOnTheNode(String settings, int rank, int ranks) {
        assertThat(Placement.of(Mpirun.variables(settings)))
                .extracting(Placement::rank, Placement::ranks)
                .containsExactly(rank, ranks);
    }

    /** Only as Slurm's does a rank take the step's cores from SLURM_CPUS_ON_NODE. */
    @Test
    void aTaskOfSlurmsCrayPluginIsSlurms() {
        String plugin = "SLURM_NODEID=1 PALS_RANKID=5 PALS_LOCAL_RANKID=1 PMI_LOCAL_RANK=1 PMI_LOCAL_SIZE=4";

        assertThat(Placement.of(Mpirun.variables(SRUN + plugin))).isEqualTo(new Placement("SLURM_LOCALID", 1, 4));
    }

    @Test
    void aVariableThatIsNoNumberIsNamed() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Placement.of(Map.of("PALS_LOCAL_RANKID", "1", "PALS_LOCAL_SIZE", "four")))
                .withMessage("PALS_LOCAL_SIZE is 'four', and must be a whole number");
    }

    @ParameterizedTest
    @CsvSource({"0, 4, 0", "3, 4, 3", "6, 4, 2", "3, 1, 0"})
    void ranksTakeTheDevicesInTurn(int rank, int devices, int expected) {
        assertThat(new Placement("", rank, 8).deviceAmong(devices)).isEqualTo(expected);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "unbound, 4, 64, 64, 64, 16",
        "more ranks than cores, 5, 2, 2, 2, 1",
        "bound to cores of their own, 4, 12, 12, 64, 12",
        "bound to two sockets, 8, 32, 32, 64, 8",
        "bound unevenly to two sockets, 3, 32, 32, 64, 16",
        "in a container with a quota, 4, 8, 32, 64, 2"
    })
    void ranksShareTheCores(String situation, int ranks, int processors, int own, int all, int expected) {
        assertThat(new Placement("", 0, ranks).threads(processors, own, all)).isEqualTo(expected);
    }

    /** Java is told of six processors, so that the shares differ on any machine. */
    @ParameterizedTest
    @EnumSource
    @Tag("extended")
    void aRankThatTheLauncherBoundKeepsItsProcessors(Mpirun mpirun) {
        Mpirun.Result result = mpirun.runBoundToCores(2, List.of("-XX:ActiveProcessorCount=6"), PlacementTest.class);

        assertThat(result.out().lines()).as(result.err()).containsExactly("threads: 6", "threads: 6");
    }

    @ParameterizedTest
    @EnumSource
    @Tag("extended")
    void unboundRanksDivideTheProcessors(Mpirun mpirun) {
        int cpus = Runtime.getRuntime().availableProcessors();
        List<String> options = List.of("-XX:ActiveProcessorCount=" + 6 * cpus);

        Mpirun.Result result = mpirun.run(3, Map.of(), options, PlacementTest.class);

        assertThat(result.out().lines()).as(result.err()).hasSize(3).containsOnly("threads: " + 2 * cpus);
    }

    public static void main(String[] arguments) {
        System.out.print(Ceed.backends().getFirst().details().getFirst() + "\n");
    }
}
