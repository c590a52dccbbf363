package dev.jceed.internal.cli;

import dev.jceed.fem.Field;
import dev.jceed.fem.Space;
import dev.jceed.fem.SpatialFunction;
import dev.jceed.internal.formula.Formula;
import java.util.List;

/** An option's {@code X,Y,Z}, each a formula in x, y and z. */
record VectorFormula(SpatialFunction x, SpatialFunction y, SpatialFunction z) {
    static VectorFormula parse(String option, String text) {
        List<Formula> parts = Formula.parseList(text, Formula.SPACE);
        if (parts.size() != 3) {
            throw new IllegalArgumentException(option + " needs three components, X,Y,Z, not '" + text + "'");
        }
        return new VectorFormula(
                parts.get(0).inSpace(), parts.get(1).inSpace(), parts.get(2).inSpace());
    }

    Field in(Space space) {
        return space.interpolate(x, y, z);
    }
}
