package dev.jceed.internal.fem.vtk;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A .pvd file, which lists the .vtu files beside it with their times. Those of {@code a.pvd} are {@code a_0000.vtu} on. */
public final class CollectionFile {
    /** One entry. If it is in pieces, its file is an {@link IndexFile}. */
    public record Step(double time, boolean pieces) {}

    private static final Pattern ENTRY = Pattern.compile("<DataSet timestep=\"(-?\\d+\\.\\d+(?:E-?\\d+)?)\"(.*)/>");

    private final Path file;
    private final String stem;

    public CollectionFile(Path file) {
        String name = String.valueOf(file.getFileName());
        if (!name.endsWith(".pvd")) {
            throw new IllegalArgumentException("the name of a series must end in .pvd, and " + file + " does not");
        }
        this.file = file;
        stem = VtkXml.checkName(name).substring(0, name.lastIndexOf('.'));
    }

    public Path step(int index, boolean pieces) {
        return file.resolveSibling(stepName(index, pieces));
    }

    private String stepName(int index, boolean pieces) {
        return String.format(Locale.ROOT, "%s_%04d%s", stem, index, pieces ? IndexFile.ENDING : ".vtu");
    }

    public void write(OutputStream out, List<Step> steps) throws IOException {
        VtkXml xml = new VtkXml(out, "Collection", "1.0");
        xml.line("<Collection>");
        for (int i = 0; i < steps.size(); i++) {
            xml.line("<DataSet" + VtkXml.attribute("timestep", steps.get(i).time)
                    + VtkXml.attribute("file", stepName(i, steps.get(i).pieces)) + "/>");
        }
        xml.line("</Collection>");
        xml.end();
    }

    /** The steps in a file that {@link #write} made under this name. */
    public List<Step> read() throws IOException {
        List<String> lines = Files.readAllLines(file);
        if (!lines.contains("</Collection>")) {
            throw foreign();
        }
        List<Step> steps = new ArrayList<>();
        for (String line : lines) {
            if (line.contains("<DataSet")) {
                Matcher entry = ENTRY.matcher(line);
                boolean pieces = line.endsWith(IndexFile.ENDING + "\"/>");
                if (!entry.matches()
                        || !entry.group(2).equals(VtkXml.attribute("file", stepName(steps.size(), pieces)))) {
                    throw foreign();
                }
                steps.add(new Step(Double.parseDouble(entry.group(1)), pieces));
            }
        }
        return steps;
    }

    private IOException foreign() {
        return new IOException("cannot continue " + file + ": it is no series that jceed wrote under this name");
    }
}
