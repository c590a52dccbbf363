package dev.jceed.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.jceed.internal.model.CellPoints;
import dev.jceed.internal.model.ElementMap;
import dev.jceed.internal.model.Mode;
import dev.jceed.internal.model.NamedBasis;
import dev.jceed.internal.model.Tabulation;
import dev.jceed.internal.vector.VectorState;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A field of a QFunction with its restriction, its basis and its vector.
 *
 * @param restriction null for a weight
 * @param basis null for a field whose nodes are the points
 * @param binding null unless the field is passive
 */
public record OperatorField(
        String name,
        int size,
        Mode mode,
        boolean output,
        @Nullable ElementMap restriction,
        @Nullable NamedBasis basis,
        @Nullable FieldBinding binding) {
    public boolean isActive() {
        return restriction != null && binding == null;
    }

    /** The restriction of a field that is not a weight. */
    public ElementMap map() {
        return requireNonNull(restriction);
    }

    /** The present vector of a passive field. */
    public VectorState vector() {
        return requireNonNull(binding).vector;
    }

    /** Whether both have the same restriction and the same basis. */
    public boolean hasSpaceOf(OperatorField other) {
        return Objects.equals(restriction, other.restriction) && Objects.equals(tables(), other.tables());
    }

    /** An active field of the same size and mode, with this name and this space. */
    public OperatorField asActive(String otherName, ElementMap otherMap, @Nullable NamedBasis otherBasis) {
        return new OperatorField(otherName, size, mode, output, otherMap, otherBasis, null);
    }

    /** The same field with another vector; null makes it active. */
    public OperatorField boundTo(@Nullable FieldBinding other) {
        return new OperatorField(name, size, mode, output, restriction, basis, other);
    }

    @Nullable
    Tabulation tables() {
        return basis == null ? null : basis.tables();
    }

    /** The points of each cell, if the restriction is one at arbitrary points. */
    @Nullable
    CellPoints cells() {
        return restriction instanceof ElementMap.Points points ? points.cells() : null;
    }

    @Override
    public String toString() {
        String kind = restriction == null ? "" : isActive() ? "active " : "passive ";
        return kind + (output ? "output '" : "input '") + name + "': " + mode + " of size " + size
                + (restriction == null ? "" : "; " + restriction.describe())
                + (basis == null ? "" : "; " + basis) + (binding == null ? "" : "; " + binding.vector);
    }
}
