package dev.jceed.internal.bindings.openmpi;

import dev.jceed.internal.bindings.loader.Binding;
import dev.jceed.internal.bindings.loader.LibraryException;
import dev.jceed.internal.bindings.loader.LibrarySearch;
import dev.jceed.internal.bindings.loader.SharedLibrary;
import dev.jceed.internal.bindings.mpi.JvmSignals;
import dev.jceed.internal.bindings.mpi.Mpi;
import java.util.List;

/** Finds Open MPI. */
public final class OpenMpiLibrary {
    static final Binding BINDING = new Binding(openmpi_h.class);

    private OpenMpiLibrary() {}

    /** Loads the library, or throws {@link LibraryException} with the paths tried. A JVM may succeed only once. */
    public static Mpi load() {
        return JvmSignals.keptDuring(
                () -> LibrarySearch.mpi().find("Open MPI", List.of("libmpi.so.40"), OpenMpiLibrary::accept));
    }

    private static Mpi accept(String name) {
        SharedLibrary library = SharedLibrary.open(name);
        if (!library.defines("ompi_mpi_comm_world")) {
            throw new LibraryException("this is not Open MPI, since it lacks ompi_mpi_comm_world");
        }
        BINDING.bind(library);
        // Its plugins may be built without a link to the library whose symbols they use.
        SharedLibrary.makeGlobal(name);
        return new OpenMpi(library.fileOf("MPI_Init_thread"));
    }
}
