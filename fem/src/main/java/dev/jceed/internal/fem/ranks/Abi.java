package dev.jceed.internal.fem.ranks;

import dev.jceed.internal.bindings.loader.LibraryException;
import dev.jceed.internal.bindings.mpi.Mpi;
import dev.jceed.internal.bindings.mpich.MpichLibrary;
import dev.jceed.internal.bindings.openmpi.OpenMpiLibrary;
import java.util.ArrayList;
import java.util.List;

/** The two binary interfaces that MPIs have. */
enum Abi {
    MPICH,
    OPEN_MPI;

    /** Loads the first that is installed, or throws with every path tried. */
    static Mpi loadFirst(List<Abi> candidates) {
        List<String> reasons = new ArrayList<>();
        for (Abi abi : candidates) {
            try {
                return switch (abi) {
                    case MPICH -> MpichLibrary.load();
                    case OPEN_MPI -> OpenMpiLibrary.load();
                };
            } catch (LibraryException e) {
                reasons.add(e.getMessage());
            }
        }
        throw new IllegalStateException(String.join("\n", reasons));
    }
}
