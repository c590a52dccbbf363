package dev.jceed.internal.cli;

import dev.jceed.fem.Mesh;
import java.nio.file.Path;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The mesh of every command that takes one. */
@SuppressWarnings("NullAway.Init") // picocli sets the field
final class MeshArgument {
    @Parameters(index = "0", paramLabel = "FILE", description = "A Gmsh mesh: format 2.2 or 4.1, text or binary.")
    private Path file;

    @Option(names = "--refine", paramLabel = "N", description = "Cut each cell into 4 or 8, N times over. Default: 0.")
    private int refinements;

    Path file() {
        return file;
    }

    Mesh read() {
        return Mesh.read(file).refined(refinements);
    }
}
