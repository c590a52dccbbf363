package dev.jceed.internal.formula;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.jceed.fem.SpatialFunction;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormulaTest {
    private static final double[] POINT = {0.5, -3, 2};

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 - 2 - 3 + x                      | -3.5
            24 / y / z * x                     | -2
            -z^2                               | -4
            z^y^z                              | 512
            z ** -1 + +y                       | -2.5
            2*-y - -z                          | 8
            (x + z) * y                        | -7.5
            1.5e1 + .25 + 2. + 5E-1            | 17.75
            sin(pi/6) + 2*cos(pi/3) + 4*tan(pi/4)  | 5.5
            (asin(x) + 2*acos(x) + 4*atan(1))/pi*6 | 11
            sinh(log(2)) + 2*cosh(ln(2)) + 5*tanh(log(2)) | 6.25
            exp(z)/e^2 + log10(1000)           | 4
            sqrt(16) + cbrt(-27)*abs(y)        | -5
            sign(y) + 2*floor(-x) + 8*ceil(x)  | 5
            atan2(1, 0)/pi + hypot(y, 4) + pow(y, z) | 14.5
            min(x, y) + 2*max(x, z)            | 1
            (x < x) + 2*(x <= x) + 4*(z > y + 4) + 8*(y >= x) | 6
            if(y > 0, log(y), 7)               | 7
            """)
    void formulasHaveTheirUsualValues(String text, double expected) {
        assertThat(Formula.parse(text).applyAsDouble(POINT)).isCloseTo(expected, within(1e-14));
    }

    @Test
    void zIsZeroInThePlane() {
        assertThat(Formula.parse("x + 10*y + 100*cos(z)").applyAsDouble(new double[] {1, 2}))
                .isEqualTo(121);
    }

    @Test
    void aListSplitsAtItsOuterCommasAndMayHaveOtherVariables() {
        List<Formula> list = Formula.parseList(" max(1, 2) ,t*x", List.of("t", "x"));

        assertThat(list).extracting(Formula::text).containsExactly("max(1, 2)", "t*x");
        assertThat(list.getFirst().inSpace()).isEqualTo(SpatialFunction.constant(2));
        assertThat(list.getLast().applyAsDouble(POINT)).isEqualTo(-1.5);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ""         | 1 | expected a number, a name or '(', but found the end
            x + * y    | 5 | but found '*'
            2x         | 2 | a product takes '*'
            0,5        | 2 | decimals take a point
            (x + 1     | 7 | expected an operator or ')', but found the end
            x + 1)     | 6 | expected an operator, but found ')'
            1 + t      | 5 | there is no variable 't'; there are x, y, z, pi and e
            sine(x)    | 1 | there is no function 'sine'; there are sin, cos
            sin x      | 1 | 'sin' needs its arguments in parentheses
            2*min(x)   | 3 | 'min' takes 2 arguments, not 1
            0 < x < 1  | 7 | comparisons do not chain
            1e999      | 1 | '1e999' is too large
            2 × x      | 3 | but found '×'
            """)
    void aMistakeIsNamedWithItsPlace(String text, int place, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Formula.parse(text))
                .withMessageStartingWith("in the formula '" + text + "', at character " + place + ": ")
                .withMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1/(z - 2)             | is infinite at (0.5, -3.0, 2.0)
            sqrt(y)               | is undefined at (0.5, -3.0, 2.0)
            if(sqrt(y) < 1, 1, 2) | is undefined at (0.5, -3.0, 2.0)
            1/0                   | is infinite
            """)
    void aValueThatIsNotFiniteIsRefusedWithThePoint(String text, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Formula.parse(text).applyAsDouble(POINT))
                .withMessage("the formula '" + text + "' " + cause);
    }

    @ParameterizedTest
    @CsvSource({"(,)", "abs(,)", "-,''", "x^,''"})
    void nestingStopsAtItsLimit(String before, String after) {
        assertThat(Formula.parse(before.repeat(64) + "x" + after.repeat(64)).applyAsDouble(new double[] {1}))
                .isEqualTo(1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Formula.parse(before.repeat(65) + "x" + after.repeat(65)))
                .withMessageEndingWith("may nest 64 deep");
    }

    @Test
    void lengthStopsAtItsLimit() {
        String longest = "+x".repeat(5000);

        assertThat(Formula.parse(longest).applyAsDouble(POINT)).isEqualTo(2500);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Formula.parse(longest + " "))
                .withMessage("a formula may have 10000 characters, and this one has 10001");
    }

    @Test
    void randomFormulasEqualTheArithmeticThatTheyWereWrittenFrom() {
        Random random = new Random(8);
        for (int i = 0; i < 2000; i++) {
            Written written = Written.random(random, 5);
            if (Double.isFinite(written.value)) {
                assertThat(Formula.parse(written.text).applyAsDouble(POINT))
                        .as(written.text)
                        .isCloseTo(written.value, within(0.0));
            }
        }
    }

    @Test
    void damagedFormulasGiveAValueOrOneLineOfOurOwn() {
        List<String> scraps = List.of(
                "(", ")", ",", ".", "e", "E-", "^", "**", "<", "=", "-", "9", "if(", "max", " ", "\n", "\0", "é", "𝛀",
                "\ud835", "٣", "0x", "f", "NaN", "%s", "\\", "\u0085");
        Random random = new Random(9);
        int refused = 0;
        int trials = 20_000;
        for (int i = 0; i < trials; i++) {
            StringBuilder text = new StringBuilder(Written.random(random, 3).text);
            for (int damage = 1 + random.nextInt(3); damage > 0; damage--) {
                int at = random.nextInt(text.length() + 1);
                String scrap = scraps.get(random.nextInt(scraps.size()));
                int copies = random.nextInt(50) == 0 ? random.nextInt(6000) : random.nextInt(2);
                text.replace(at, at + random.nextInt(3), scrap.repeat(copies));
            }
            try {
                assertThat(Formula.parse(text.toString()).applyAsDouble(POINT)).isFinite();
            } catch (IllegalArgumentException refusal) {
                refused++;
                assertThat(refusal.getMessage()).matches("(in the|the|a) formula .{10,400}");
            }
        }
        assertThat(refused).isBetween(trials / 2, trials - trials / 20);
    }

    /** Text with as few parentheses as it needs, its value at {@link #POINT}, and how tightly it binds. */
    private record Written(String text, double value, int binding) {
        static Written random(Random random, int depth) {
            if (depth == 0 || random.nextInt(6) == 0) {
                int choice = random.nextInt(5);
                double number = random.nextInt(1, 400) / 16.0;
                return choice < 3
                        ? new Written(Formula.SPACE.get(choice), POINT[choice], 5)
                        : new Written(Double.toString(number), number, 5);
            }
            Written a = random(random, depth - 1);
            Written b = random(random, depth - 1);
            return switch (random.nextInt(8)) {
                case 0 -> new Written(a.bound(1) + "+" + b.bound(2), a.value + b.value, 1);
                case 1 -> new Written(a.bound(1) + " - " + b.bound(2), a.value - b.value, 1);
                case 2 -> new Written(a.bound(2) + "*" + b.bound(3), a.value * b.value, 2);
                case 3 -> new Written(a.bound(2) + " / " + b.bound(3), a.value / b.value, 2);
                case 4 -> new Written("-" + a.bound(3), -a.value, 3);
                case 5 -> new Written(a.bound(5) + "^" + b.bound(3), Math.pow(a.value, b.value), 4);
                case 6 -> new Written("cos(" + a.text + ")", Math.cos(a.value), 5);
                default -> new Written("atan2(" + a.text + "," + b.text + ")", Math.atan2(a.value, b.value), 5);
            };
        }

        String bound(int needed) {
            return binding < needed ? "(" + text + ")" : text;
        }
    }
}
