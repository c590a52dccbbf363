package dev.jceed.internal.fem.mesh;

import java.util.List;
import java.util.OptionalInt;

/** A group: members under a name and, if it comes from a file or a box, a number. */
public record Part(String name, OptionalInt number, Members members) {
    private static final List<String> KINDS = List.of("point", "curve", "surface", "volume");

    /** Gmsh's word for a group of a dimension. */
    public static String kind(int dimension) {
        return KINDS.get(dimension);
    }

    public int dimension() {
        return members.dimension();
    }

    /** As in {@code "inlet" (surface 3)}, or {@code surface 3} for a group that was given no name. */
    @Override
    public String toString() {
        String place = kind(dimension()) + (number.isPresent() ? " " + number.getAsInt() : "");
        return name.equals(place) ? place : '"' + name + "\" (" + place + ")";
    }
}
