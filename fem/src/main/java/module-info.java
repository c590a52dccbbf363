import org.jspecify.annotations.NullMarked;

/** Meshes, spaces, solvers and output files, on the operator API. */
@NullMarked
module dev.jceed.fem {
    requires transitive dev.jceed;

    exports dev.jceed.fem;
}
