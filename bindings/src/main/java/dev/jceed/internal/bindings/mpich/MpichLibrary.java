package dev.jceed.internal.bindings.mpich;

import dev.jceed.internal.bindings.loader.Binding;
import dev.jceed.internal.bindings.loader.LibraryException;
import dev.jceed.internal.bindings.loader.LibrarySearch;
import dev.jceed.internal.bindings.loader.SharedLibrary;
import dev.jceed.internal.bindings.mpi.JvmSignals;
import dev.jceed.internal.bindings.mpi.Mpi;
import java.util.List;

/** Finds an MPI with MPICH's binary interface. */
public final class MpichLibrary {
    static final Binding BINDING = new Binding(mpich_h.class);

    /** Upstream's and Intel's, Debian's, and Cray's, which names each build after its compiler. */
    private static final List<String> NAMES = List.of(
            "libmpi.so.12",
            "libmpich.so.12",
            "libmpi_cray.so.12",
            "libmpi_gnu.so.12",
            "libmpi_gnu_123.so.12",
            "libmpi_gnu_112.so.12",
            "libmpi_gnu_103.so.12",
            "libmpi_gnu_91.so.12",
            "libmpi_amd.so.12",
            "libmpi_nvidia.so.12");

    private MpichLibrary() {}

    /** Loads the library, or throws {@link LibraryException} with the paths tried. A JVM may succeed only once. */
    public static Mpi load() {
        return JvmSignals.keptDuring(() -> LibrarySearch.mpi().find("MPICH", NAMES, MpichLibrary::accept));
    }

    private static Mpi accept(String name) {
        SharedLibrary library = SharedLibrary.open(name);
        // Open MPI 1.10 is a libmpi.so.12 too.
        if (library.defines("ompi_mpi_comm_world")) {
            throw new LibraryException("this is Open MPI, whose binary interface is not MPICH's");
        }
        BINDING.bind(library);
        return new Mpich(library.fileOf("MPI_Init_thread"));
    }
}
