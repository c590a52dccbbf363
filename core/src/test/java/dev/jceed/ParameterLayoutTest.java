package dev.jceed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.jceed.internal.physics.ParameterLayout;
import dev.jceed.internal.physics.PhysicsBody;
import java.time.DayOfWeek;
import java.util.List;
import org.junit.jupiter.api.Test;

@SuppressWarnings("ArrayRecordComponent")
class ParameterLayoutTest {
    record Inner(double mu, boolean on) {
        Inner {
            if (mu < 0) {
                throw new IllegalArgumentException("mu is negative");
            }
        }
    }

    record Outer(double kappa, int count, DayOfWeek day, Inner inner, double[] table, Inner[] parts) {}

    record Labelled(double value, String label) {}

    record Halved(double value) {
        Halved {
            value /= 2;
        }
    }

    private final double[] table = {7, 8, 9};
    private final PhysicsBody physics = physics(outer(table));
    private final ParameterLayout layout = physics.layout();
    private final double[] slots = physics.defaults();

    @Test
    void aRecordIsFlattenedDepthFirstAndCopied() {
        table[0] = -1;
        slots[0] = -1;
        assertThat(layout.size()).isEqualTo(12);
        assertThat(physics.defaults()).containsExactly(1.5, 4, 2, 0.25, 1, 7, 8, 9, 5, 0, 6, 1);
    }

    @Test
    void everyPartCanBeSetByName() {
        layout.set(slots, "kappa", 3);
        layout.set(slots, "count", -9);
        layout.set(slots, "day", DayOfWeek.SUNDAY);
        layout.set(slots, "inner.on", false);
        layout.set(slots, "table", new double[] {10, 11, 12});
        layout.set(slots, "table[2]", 0.5);
        layout.set(slots, "parts[0]", new Inner(13, true));
        layout.set(slots, "parts[1].mu", 14.0);
        assertThat(slots).containsExactly(3, -9, 6, 0.25, 0, 10, 11, 0.5, 13, 1, 14, 1);
    }

    @Test
    void theSlotsGiveTheRecordBack() {
        Outer other = outer(new double[] {-0.0, Double.MAX_VALUE, 3});
        layout.setAll(slots, other);
        assertThat(layout.read(slots)).usingRecursiveComparison().isEqualTo(other);
    }

    @Test
    void onlyRealNamesAreKnown() {
        assertThat(List.of("kappa", "inner", "inner.mu", "table[2]", "parts[1].on"))
                .allMatch(layout::has);
        assertThat(List.of("", "mu", "table[3]", "table[-1]", "table[99999999999]", "kappa[0]", "parts[2].mu"))
                .noneMatch(layout::has);
    }

    @Test
    void aBadValueIsRefusedAndChangesNothing() {
        refused("kapa", 1.0, "No parameter is named 'kapa'", "kappa, count, day, inner.mu", "table[0..2]");
        refused("count", 1.5, "'count' has type int, not Double");
        refused("day", Eval.NONE, "type DayOfWeek, not Eval");
        refused("inner.on", 1, "type boolean, not Integer");
        refused("table", new int[3], "type double[], not int[]");
        refused("table", new double[4], "'table' has length 3, not 4");
        refused("parts", new Inner[] {new Inner(1, true), null}, "'parts[1]'", "not null");
        refused("inner.mu", -1.0, "Outer rejects", "mu is negative");
        assertThatIllegalArgumentException().isThrownBy(() -> layout.setAll(slots, outer(new double[2])));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> layout.setAll(slots, new Inner(1, true)))
                .withMessageContaining("type Outer, not Inner");
        assertThat(slots).isEqualTo(physics.defaults());
    }

    @Test
    void aRecordThatCannotBeFlattenedIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> physics(new Labelled(1, "steel")))
                .withMessageContainingAll("parameter 'label' of type String", "Use a double");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> physics(outer(null)))
                .withMessageContaining("parameter 'table', which is null");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> physics(new Halved(3)))
                .withMessageContainingAll("Halved, which changes when it is rebuilt", "static factory");
    }

    @Test
    void physicsWithNoParametersSaysSo() {
        PhysicsBody mass = Gallery.mass(1).definition.physics();
        assertThat(mass.defaults()).isEmpty();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> mass.layout().set(new double[0], "kappa", 1.0))
                .withMessageContaining("has no parameters");
    }

    private void refused(String name, Object value, String... parts) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> layout.set(slots, name, value))
                .withMessageContainingAll(parts);
    }

    private static Outer outer(double[] table) {
        Inner[] parts = {new Inner(5, false), new Inner(6, true)};
        return new Outer(1.5, 4, DayOfWeek.WEDNESDAY, new Inner(0.25, true), table, parts);
    }

    private static PhysicsBody physics(Record defaults) {
        return QFunction.named("q")
                .parameters(defaults)
                .output("y", 1, Eval.NONE)
                .body((_, y) -> y[0] = 1)
                .definition
                .physics();
    }
}
