package dev.jceed.fem;

import dev.jceed.internal.fem.mesh.MeshData;
import dev.jceed.internal.fem.mesh.SelfContacts;

/** A connected area in which a {@link Mesh} touches or overlaps itself without being joined there. Immutable. */
public final class Contact {
    private final SelfContacts.Finding finding;

    Contact(SelfContacts.Finding finding) {
        this.finding = finding;
    }

    /** True if cells cover the same space, and false if they only touch, to the accuracy with which they follow a curved surface. */
    public boolean isOverlap() {
        return finding.overlap();
    }

    /** The coordinates of a point in the area. */
    public double[] place() {
        return finding.place().clone();
    }

    @Override
    public String toString() {
        return (isOverlap() ? "parts overlap" : "parts touch without being joined") + " near "
                + MeshData.format(finding.place());
    }
}
