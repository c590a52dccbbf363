package dev.jceed.internal.fem.ranks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jceed.testing.Mpirun;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The variables are those that flux-core, flux-coral2's cray-pals plugin and Slurm's cray_shasta plugin set. */
class LaunchTest {
    private static final String FLUX = "FLUX_URI=local:///run/flux/local ";
    private static final String FLUX_TASK = FLUX + "FLUX_JOB_SIZE=8 FLUX_JOB_NNODES=2 FLUX_TASK_RANK=5 ";
    private static final String SRUN = "SLURM_STEP_NUM_TASKS=8 SLURM_PROCID=5 ";

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                FLUX_TASK + "PMI_RANK=5 PMI_SIZE=8 PMI_FD=9; Flux; 5 of 8",
                FLUX_TASK + "PALS_RANKID=5 PALS_NODEID=1; Flux; 5 of 8",
                FLUX_TASK + "PMIX_RANK=5; Flux; 5 of 8",
                FLUX_TASK + "SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=1; Flux; 5 of 8",
                FLUX + "PALS_RANKID=0 OMPI_COMM_WORLD_SIZE=4 OMPI_COMM_WORLD_RANK=3; Open MPI; 3 of 4",
                SRUN + "PALS_RANKID=5 PALS_LOCAL_RANKID=1 PMI_RANK=5 PMI_SIZE=8 PMI_LOCAL_SIZE=4; srun; 5 of 8",
                SRUN + "PALS_RANKID=5 PALS_NODEID=1; srun; 5 of 8",
                SRUN + "PALS_RANKID=2 PALS_LOCAL_SIZE=4 PMI_SIZE=12; PALS; 2 of 12",
                "PALS_RANKID=2; PALS; 2",
                SRUN + "PMI_RANK=5 PMI_SIZE=8; srun; 5 of 8"
            })
    void theInnermostLauncherGivesTheRank(String settings, String launcher, String rank) {
        assertThat(Launch.of(Mpirun.variables(settings)).map(Launch::toString))
                .hasValue(launcher + " started this process as rank " + rank);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                FLUX + "PALS_RANKID=0 PALS_NODEID=0 PALS_APID=42",
                "SLURM_STEP_NUM_TASKS=1 SLURM_PROCID=0 PALS_RANKID=0",
                FLUX + "FLUX_JOB_SIZE=1 FLUX_JOB_NNODES=1 FLUX_TASK_RANK=0 PALS_RANKID=0"
            })
    void theShellOfAFluxAllocationAndAJobOfOneTaskAreAlone(String settings) {
        assertThat(Launch.of(Mpirun.variables(settings))).isEmpty();
    }
}
