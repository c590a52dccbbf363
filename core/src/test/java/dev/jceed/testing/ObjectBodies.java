package dev.jceed.testing;

import static dev.jceed.testing.PhysicsCorpus.index;
import static dev.jceed.testing.PhysicsCorpus.named;

import dev.jceed.Body;
import dev.jceed.testing.PhysicsCorpus.Case;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;

/** Records, objects, enums, calls and lambdas. */
@SuppressWarnings({"UnnecessaryLambda", "CompareToZero"}) // the exact bytecode is what is tested
final class ObjectBodies {
    private static final DoubleUnaryOperator SQUARE = t -> t * t;
    private static final DoubleUnaryOperator CUBE = t -> t * t * t;

    private final double gain;

    private ObjectBodies(double gain) {
        this.gain = gain;
    }

    record Vec(double a, double b) {
        Vec plus(Vec other) {
            return new Vec(a + other.a, b + other.b);
        }

        Vec times(double factor) {
            return new Vec(factor * a, factor * b);
        }
    }

    record Segment(Vec from, Vec to) {}

    sealed interface Figure {
        double area();

        default double doubled() {
            return 2 * area();
        }
    }

    record Disc(double radius) implements Figure {
        @Override
        public double area() {
            return Math.PI * radius * radius;
        }
    }

    record Box(Vec size) implements Figure {
        @Override
        public double area() {
            return size.a() * size.b();
        }
    }

    enum Phase {
        ICE(0.9),
        WATER(1.0) {
            @Override
            double weight(double volume) {
                return super.weight(volume) + 1;
            }
        },
        STEAM(0.001);

        final double density;

        Phase(double density) {
            this.density = density;
        }

        double weight(double volume) {
            return density * volume;
        }
    }

    static class Tally {
        double sum;
        int count;

        void add(double value) {
            sum += value;
            count++;
        }
    }

    static final class SquareTally extends Tally {
        @Override
        void add(double value) {
            super.add(value * value);
        }
    }

    static List<Case> cases() {
        ObjectBodies amplifier = new ObjectBodies(2.5);
        Vec shift = new Vec(0.5, -1.5);
        Figure captured = new Box(shift);
        Double boxed = 1.25;
        DoubleUnaryOperator wave = t -> Math.sin(t) + shift.a();
        DoubleUnaryOperator ramp = t -> t * shift.b();
        DoubleBinaryOperator larger = Math::max;
        return List.of(
                named("a bound method reference", 1, amplifier::amplify),
                amplifier.capturingThis(),
                named("an ordinary class as the body", 1, new Body.Of2() {
                    @Override
                    public void apply(double[] x, double[] y) {
                        y[0] = x[0] * shift.a();
                    }
                }),
                named("captured objects", 2, (x, y) -> {
                    y[0] = new Vec(x[0], x[1]).plus(shift).b() * boxed;
                    y[1] = captured.doubled() * x[2];
                }),
                named("captured lambdas", 3, (x, y) -> {
                    y[0] = wave.applyAsDouble(x[0]) + 3 * ramp.applyAsDouble(x[1]);
                    y[1] = SQUARE.applyAsDouble(x[2]) + 3 * CUBE.applyAsDouble(x[3]);
                    y[2] = larger.applyAsDouble(x[4], (x[0] > 0 ? SQUARE : wave).applyAsDouble(x[5]));
                }),
                named("lambdas made in the body", 4, (x, y) -> {
                    DoubleUnaryOperator line = t -> x[0] * t + x[1];
                    IntToDoubleFunction root = Math::sqrt;
                    Function<Double, Double> magnitude = Math::abs;
                    BiFunction<Double, Double, Vec> make = Vec::new;
                    y[0] = line.andThen(Math::cos).applyAsDouble(x[2]);
                    y[1] = root.applyAsDouble(index(x[3], 9));
                    y[2] = magnitude.apply(x[4]);
                    y[3] = make.apply(x[4], x[5]).b();
                }),
                named("records through branches", 2, (x, y) -> {
                    Vec v = new Vec(x[0], x[1]);
                    for (int i = 2; i < 6; i++) {
                        if (x[i] > 0) {
                            v = v.plus(shift).times(Math.sin(x[i]));
                        }
                    }
                    y[0] = v.a();
                    y[1] = v.b();
                }),
                named("records through a loop", 3, (x, y) -> {
                    Segment s = new Segment(shift, new Vec(x[0], x[1]));
                    Vec best = null;
                    for (int n = index(x[2], 30); n > 0; n--) {
                        s = new Segment(s.to(), s.from().plus(s.to()).times(0.4));
                        if (best == null || s.to().a() > best.a()) {
                            best = s.to();
                        }
                    }
                    y[0] = s.from().a();
                    y[1] = s.to().b();
                    y[2] = best == null ? -1 : best.b();
                }),
                named("mutable objects", 4, (x, y) -> {
                    Tally plain = new Tally();
                    Tally squares = new SquareTally();
                    for (int n = index(x[0], 25); n > 0; n--) {
                        (x[n % 6] > 0 ? plain : squares).add(x[1] + n);
                    }
                    Tally alias = x[2] > 0 ? plain : squares;
                    alias.count += 100;
                    y[0] = plain.sum;
                    y[1] = squares.sum;
                    y[2] = Objects.requireNonNull(plain).count;
                    y[3] = alias == plain ? squares.count : -1;
                }),
                named("sealed types", 3, ObjectBodies::figures),
                named("enums", 4, ObjectBodies::phases),
                new Case(
                        PhysicsCorpus.fields("a point", 1).pointBody(point -> {
                            point.output("y")[0] = point.input("x")[1] * point.input("x")[4];
                        }),
                        1));
    }

    private void amplify(double[] x, double[] y) {
        y[0] = gain * x[0];
    }

    private Case capturingThis() {
        return named("a captured this", 1, (x, y) -> y[0] = gain + x[1]);
    }

    private static void figures(double[] x, double[] y) {
        Figure figure = x[0] > 0 ? new Disc(x[1]) : new Box(new Vec(x[2], x[3]));
        y[0] = figure.doubled();
        y[1] = switch (figure) {
            case Disc disc when disc.radius() > 1 -> 1;
            case Disc(double radius) -> radius;
            case Box(Vec(double a, double b)) when a > b -> a - b;
            case Box box -> box.area();
        };
        y[2] = figure instanceof Box box ? box.size().a() : -1;
    }

    @SuppressWarnings("EnumOrdinal")
    private static void phases(double[] x, double[] y) {
        Phase phase = Phase.values()[index(x[0], 3)];
        y[0] = phase.weight(x[1]) + phase.compareTo(Phase.WATER);
        for (int n = index(x[2], 20); n > 0; n--) {
            phase = switch (phase) {
                case ICE -> Phase.WATER;
                case WATER -> x[n % 6] > 0 ? Phase.STEAM : Phase.ICE;
                case STEAM -> Phase.ICE;
            };
            y[1] += phase.density;
        }
        y[2] = phase == Phase.STEAM ? 10 : phase.ordinal();
        y[3] = switch ((Object) phase) {
            case Phase p when p == Phase.ICE -> 1;
            default -> 2;
        };
    }
}
