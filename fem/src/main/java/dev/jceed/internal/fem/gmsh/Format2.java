package dev.jceed.internal.fem.gmsh;

import dev.jceed.internal.fem.mesh.ElementType;
import java.io.IOException;
import java.util.HashSet;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** Format 2.2. Each element carries one physical group, so it is listed once for each. Counts are always text. */
final class Format2 implements Format {
    /** The tags are: group, entity, number of partitions, owning partition, then the negated partitions that ghost it. */
    private static final int OWNER_TAG = 3;

    private final TextReader text;
    private final NumberReader fields;
    private final GmshContents contents;

    /** The partitions that own elements, by the dimension of those. The highest is that of the cells. */
    private final NavigableMap<Integer, Set<Integer>> owners = new TreeMap<>();

    private boolean hasGhosts;

    Format2(TextReader text, NumberReader fields, GmshContents contents) {
        this.text = text;
        this.fields = fields;
        this.contents = contents;
    }

    @Override
    public boolean read(String section) throws IOException {
        switch (section) {
            case "Nodes", "ParametricNodes" -> nodes(section);
            case "Elements" -> elements();
            default -> {
                return false;
            }
        }
        return true;
    }

    @Override
    public long periodicLinks() throws IOException {
        return text.size("the number of periodic links");
    }

    /**
     * This format does not say how many partitions there are. A file that is the first of several is recognised by its
     * ghosts, by the numbers that the nodes of the others leave out, or by the name that Gmsh gives its file.
     */
    @Override
    public void finish(String file) {
        Set<Integer> held = owners.isEmpty() ? Set.of() : owners.lastEntry().getValue();
        if (held.size() == 1
                && (!held.contains(1) || hasGhosts || contents.skipsNodeNumbers() || file.endsWith("_1.msh"))) {
            throw Format.partial(held, "several");
        }
    }

    @Override
    public String whyGroupsAreEmpty() {
        return "the file names its groups but gives them no elements, as Gmsh does when it saves all elements in format"
                + " 2.2. Save it with -format msh41, or without -save_all";
    }

    private long count(String what) throws IOException {
        long count = text.size(what);
        text.endRecord();
        return count;
    }

    private long number(String what) throws IOException {
        return fields instanceof TextReader ? fields.size(what) : fields.integer(what);
    }

    private void nodes(String section) throws IOException {
        for (long left = count("the number of nodes"); left > 0; left--) {
            fields.beginRecord();
            contents.addNode(fields, number("a node's number"));
            contents.readCoordinates(fields);
            if (section.equals("ParametricNodes")) {
                int dimension = fields.dimension();
                fields.integer("an entity's tag");
                fields.skipReals(dimension % 3);
            }
            fields.endRecord();
        }
    }

    private void elements() throws IOException {
        long left = count("the number of elements");
        while (left > 0) {
            left -= fields instanceof TextReader ? line() : run(left);
        }
    }

    private int line() throws IOException {
        fields.beginRecord();
        long label = number("an element's number");
        ElementType type = GmshContents.readType(fields);
        element(type, label, tagCount());
        fields.endRecord();
        return 1;
    }

    private int run(long left) throws IOException {
        ElementType type = GmshContents.readType(fields);
        int count = fields.integer("the number of elements of a type");
        if (count < 0 || count > left) {
            throw fields.error("a run of " + count + " elements starts where the section has " + left + " left");
        }
        int tags = tagCount();
        for (int i = 0; i < count; i++) {
            element(type, number("an element's number"), tags);
        }
        return count;
    }

    private int tagCount() throws IOException {
        int tags = fields.integer("an element's number of tags");
        if (tags < 0) {
            throw fields.error("an element cannot have " + tags + " tags");
        }
        return tags;
    }

    private void element(ElementType type, long label, int tags) throws IOException {
        for (int i = 0; i < tags; i++) {
            int tag = fields.integer("an element's tag");
            if (i == 0 && tag != 0) {
                contents.group(type.dimension(), tag).add(contents.elementCount());
            } else if (i == OWNER_TAG && tag > 0) {
                owners.computeIfAbsent(type.dimension(), _ -> new HashSet<>()).add(tag);
            } else if (i > OWNER_TAG && tag < 0) {
                hasGhosts = true;
            }
        }
        contents.readElement(fields, type, label, this::number);
    }
}
