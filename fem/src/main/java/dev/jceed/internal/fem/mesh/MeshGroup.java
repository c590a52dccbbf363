package dev.jceed.internal.fem.mesh;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A group: members under a name and, if it comes from a file or a box, a number.
 *
 * @param empty whether no rank has a member
 * @param flaw why some listed members are missing, in which case using the group would give a wrong answer
 */
public record MeshGroup(String name, OptionalInt number, EntitySet members, boolean empty, Optional<String> flaw) {
    private static final List<String> KINDS = List.of("point", "curve", "surface", "volume");

    /** A group that has a member on some rank. */
    public MeshGroup(String name, OptionalInt number, EntitySet members) {
        this(name, number, members, false, Optional.empty());
    }

    public void checkWhole() {
        if (flaw.isPresent()) {
            throw new IllegalArgumentException("the group " + this + " cannot be used: " + flaw.get());
        }
    }

    MeshGroup with(EntitySet others) {
        return new MeshGroup(name, number, others, empty, flaw);
    }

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
        return name.equals(place) ? place : '"' + name.replaceAll("\\p{Cc}", "?") + "\" (" + place + ")";
    }
}
