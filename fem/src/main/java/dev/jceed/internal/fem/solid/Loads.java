package dev.jceed.internal.fem.solid;

import static java.util.Objects.requireNonNull;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.fem.Form;
import dev.jceed.fem.FormOperator;
import dev.jceed.fem.Solid;
import dev.jceed.fem.SpatialFunction;
import dev.jceed.fem.Tensor;
import dev.jceed.internal.annotation.ConstantArrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The loads of a {@link Solid}, as terms to add to forms.
 *
 * @param dead those that do not depend on the displacement
 */
@ConstantArrays
@SuppressWarnings("serial") // its lambdas are serializable only so that core can find their code
public record Loads(List<Consumer<Form>> dead, List<Pressure> pressures) {
    /** What a pressure that follows the surface is multiplied by. */
    public record Factor(double factor) {}

    /** @param name that of its coefficient */
    public record Pressure(String group, String name, SpatialFunction value) {
        void addDead(Form load) {
            String key = name;
            load.coefficient(key, value).boundary(group, p -> {
                for (int c = 0; c < 3; c++) {
                    p.timesTest(c, -p.value(key) * p.normal(c));
                }
            });
        }

        /** By Nanson's formula, for which the gradient along the surface is enough. */
        public void addFollowing(Form resistance) {
            String key = name;
            resistance.coefficient(key, value).boundary(group, new Factor(0), (scale, p) -> {
                Tensor area = Tensor.of(p::gradient).plusIdentity(1).cofactors();
                for (int k = 0; k < 9; k++) {
                    p.timesTest(k / 3, scale.factor() * p.value(key) * area.get(k / 3, k % 3) * p.normal(k % 3));
                }
            });
        }
    }

    public static final Loads NONE = new Loads(List.of(), List.of());

    public Loads withTraction(String group, SpatialFunction... force) {
        String[] names = names("the traction on " + group, force);
        return with(form -> give(form, names, force).boundary(group, p -> {
            for (int c = 0; c < 3; c++) {
                p.timesTest(c, p.value(names[c]));
            }
        }));
    }

    /** @param ofMass whether it acts on a unit of mass, and not of volume */
    public Loads withBodyForce(boolean ofMass, SpatialFunction... force) {
        String[] names = names(ofMass ? "gravity" : "the body force", force);
        return with(form -> give(form, names, force).cells(p -> {
            for (int c = 0; c < 3; c++) {
                p.timesTest(c, ofMass ? p.value(Materials.DENSITY) * p.value(names[c]) : p.value(names[c]));
            }
        }));
    }

    public Loads withPressure(String group, SpatialFunction value) {
        Pressure pressure =
                new Pressure(group, number() + "the pressure on " + group, requireNonNull(value, "pressure"));
        return new Loads(
                dead, Stream.concat(pressures.stream(), Stream.of(pressure)).toList());
    }

    private String number() {
        return "load " + (dead.size() + pressures.size() + 1) + ", ";
    }

    private String[] names(String load, SpatialFunction[] force) {
        Stream.of(force).forEach(component -> requireNonNull(component, load));
        return Stream.of("x", "y", "z")
                .map(axis -> number() + axis + " of " + load)
                .toArray(String[]::new);
    }

    private static Form give(Form form, String[] names, SpatialFunction[] force) {
        for (int c = 0; c < 3; c++) {
            form.coefficient(names[c], force[c]);
        }
        return form;
    }

    private Loads with(Consumer<Form> term) {
        return new Loads(Stream.concat(dead.stream(), Stream.of(term)).toList(), pressures);
    }

    /** Overwrites the vector with the sum of the dead loads. */
    public void assembleDead(Materials materials, Ceed ceed, CeedVector target) {
        target.fill(0);
        if (!dead.isEmpty()) {
            Form form = materials.form("loads");
            dead.forEach(load -> load.accept(form));
            try (FormOperator operator = form.build(ceed)) {
                operator.applyTo(target);
            }
        }
    }

    /** With the pressures on the undeformed surface, as at small strain. */
    public Loads allDead() {
        return new Loads(
                Stream.<Consumer<Form>>concat(dead.stream(), pressures.stream().map(pressure -> pressure::addDead))
                        .toList(),
                List.of());
    }
}
