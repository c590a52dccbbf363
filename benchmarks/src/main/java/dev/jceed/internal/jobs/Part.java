package dev.jceed.internal.jobs;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** The mesh of a job. Its file has the constant's name, as in {@code lever-fine.msh}. */
enum Part {
    FINE("bracket.geo", "1.1", 1),
    CURVED("bracket.geo", "2.2", 2),
    SMALL("bracket.geo", "4", 2),
    LEVER_FINE("lever.geo", "1.25", 1),
    LEVER_CURVED("lever.geo", "2.5", 2),
    /** One of the examples' meshes, which needs no Gmsh. */
    ELBOW("", "", 2);

    private final String geometry;
    private final String cellSize;
    private final int order;

    Part(String geometry, String cellSize, int order) {
        this.geometry = geometry;
        this.cellSize = cellSize;
        this.order = order;
    }

    /** Finds the mesh in a folder, and makes it there if it is missing. */
    Path in(Path folder, Path examples) throws IOException, InterruptedException {
        String name = name().toLowerCase(Locale.ROOT).replace('_', '-') + ".msh";
        Path mesh = folder.resolve(name).toAbsolutePath();
        if (Files.exists(mesh)) {
            return mesh;
        }
        if (geometry.isEmpty()) {
            return examples.resolve(name).toAbsolutePath();
        }
        Files.createDirectories(folder);
        // Gmsh leaves a file even if it fails, so it writes elsewhere.
        try (Scratch scratch = Scratch.in(folder);
                InputStream text = requireNonNull(Part.class.getResourceAsStream(geometry))) {
            Files.copy(text, scratch.folder().resolve(geometry));
            String gmsh = "gmsh -v 2 -3 -bin -setnumber h %s -order %d -o %s %s";
            Run.of(
                    new ProcessBuilder(
                            gmsh.formatted(cellSize, order, name, geometry).split(" ", -1)),
                    scratch);
            return Files.move(scratch.folder().resolve(name), mesh);
        } catch (IOException | IllegalStateException failure) {
            throw new IOException(mesh + " is missing, and Gmsh did not make it: " + failure.getMessage(), failure);
        }
    }
}
