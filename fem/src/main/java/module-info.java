import org.jspecify.annotations.NullMarked;

/** Meshes, spaces, solvers and output files, on the operator API. */
@NullMarked
@SuppressWarnings("module") // the command is compiled after this module
module dev.jceed.fem {
    requires transitive dev.jceed;

    exports dev.jceed.fem;
    exports dev.jceed.internal.fem.files to
            dev.jceed.cli;
}
