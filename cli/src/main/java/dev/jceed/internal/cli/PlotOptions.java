package dev.jceed.internal.cli;

import dev.jceed.fem.SurfacePlot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that draws its solution. */
final class PlotOptions {
    @Option(names = "--plot", paramLabel = "FILE.png", description = "Draw the solution on the surface.")
    private @Nullable Path file;

    @Option(
            names = "--view",
            paramLabel = "X,Y,Z",
            description = "The direction from which the plot is seen. Default: -3,-4,3 in 3D.")
    private @Nullable Coordinates view;

    @Option(names = "--cut", description = "Plot a 3D mesh without the cells in its nearest corner.")
    private boolean cut;

    /** Refuses now what {@link #write} would refuse after the solve. */
    void check() {
        if (file == null && (view != null || cut)) {
            throw new IllegalArgumentException("--view and --cut need --plot");
        }
        if (view != null && Arrays.stream(view.toArray("--view", 3)).allMatch(entry -> entry == 0)) {
            throw new IllegalArgumentException("--view needs a direction, and got " + view);
        }
        Destination.check("--plot", file, ".png");
    }

    /** Does nothing without {@code --plot}. */
    void write(SurfacePlot plain) throws IOException {
        if (file == null) {
            return;
        }
        SurfacePlot plot = cut ? plain.cutOpen() : plain;
        if (view != null) {
            double[] eye = view.toArray("--view", 3);
            plot = plot.seenFrom(eye[0], eye[1], eye[2]);
        }
        plot.write(file);
    }
}
