package dev.jceed.internal.cpu.bytecode;

import static java.util.Objects.requireNonNull;

import dev.jceed.internal.cpu.bytecode.MethodCode.Expression;
import dev.jceed.internal.cpu.bytecode.MethodCode.Local;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Loops over points for a function that is a Chebyshev series in each direction, with its coefficients as packs, x
 * fastest. Each point has a table: the polynomials of x, and then for each line of coefficients the product of its
 * polynomials of y and z.
 */
public abstract class ChebyshevLoops {
    /** What {@code values} and {@code coefficients} are, each factory says. There is at least one point. */
    public abstract void run(long tables, long values, long coefficients, long points);

    /** The size of a series: so many terms in each direction. */
    public record Shape(int dimension, int terms) {
        public long lines() {
            return (long) Math.pow(terms, dimension - 1);
        }

        public long tablePacks() {
            return terms + lines();
        }
    }

    private interface PointCode {
        void write(MethodCode code, Packs packs, Expression table, Expression value);
    }

    /** Fills the tables. The values are the points' coordinates, whose directions lie {@code coefficients} bytes apart. */
    public static ChebyshevLoops tabulating(Shape shape, Routines routines) {
        long pack = routines.simd.packBytes();
        return load("Tabulate", shape, routines, (code, packs, table, x) -> {
            Expression products = code.plus(table, shape.terms * pack);
            Expression direction = code.stride(code.argument(2).value());
            List<Expression> ofY = shape.dimension == 1
                    ? List.of(packs.of(1))
                    : polynomials(code, packs, code.plus(x, direction), shape.terms);
            if (shape.dimension == 3) {
                // Those of z wait where those of x will be.
                storeAll(
                        code,
                        packs,
                        table,
                        polynomials(code, packs, code.plus(x, code.times(direction, 2)), shape.terms),
                        pack);
                Local line = code.variable(products);
                code.walk(table, code.of((long) shape.terms), pack, place -> {
                    Expression ofZ = code.let(packs.load(place));
                    List<Expression> both =
                            ofY.stream().map(y -> packs.multiply(y, ofZ)).toList();
                    storeAll(code, packs, code.address(line.value()), both, pack);
                    code.advance(line, code.of(shape.terms * pack));
                });
            } else {
                storeAll(code, packs, products, ofY, pack);
            }
            storeAll(code, packs, table, polynomials(code, packs, x, shape.terms), pack);
        });
    }

    /** Sets the values to those of the series. */
    public static ChebyshevLoops evaluating(Shape shape, Routines routines) {
        long pack = routines.simd.packBytes();
        return load("Evaluate", shape, routines, (code, packs, table, value) -> {
            Local total = code.variable(packs.of(0));
            eachLine(code, packs, shape, table, pack, (ofX, factor, line) -> {
                Expression sum = null;
                for (int k = 0; k < shape.terms; k++) {
                    sum = packs.addProduct(sum, ofX.get(k), packs.load(code.plus(line, k * pack)));
                }
                code.assign(total, packs.addProduct(total.value(), requireNonNull(sum), factor));
            });
            packs.store(value, total.value());
        });
    }

    /** The transpose of {@link #evaluating}, which adds to the coefficients. */
    public static ChebyshevLoops spreading(Shape shape, Routines routines) {
        long pack = routines.simd.packBytes();
        return load("Spread", shape, routines, (code, packs, table, place) -> {
            Expression value = code.let(packs.load(place));
            eachLine(code, packs, shape, table, pack, (ofX, factor, line) -> {
                Expression share = code.let(packs.multiply(value, factor));
                for (int k = 0; k < shape.terms; k++) {
                    Expression term = code.plus(line, k * pack);
                    packs.store(term, packs.addProduct(packs.load(term), ofX.get(k), share));
                }
            });
        });
    }

    private static ChebyshevLoops load(String role, Shape shape, Routines routines, PointCode body) {
        long pack = routines.simd.packBytes();
        return routines.load(new ClassCode<>(ChebyshevLoops.class, role + shape.terms).implement(code -> {
            Local table = code.argument(0);
            code.walk(code.argument(1).value(), code.argument(3).value(), pack, value -> {
                body.write(code, new Packs(code, routines.simd), code.address(table.value()), value);
                code.advance(table, code.of(shape.tablePacks() * pack));
            });
        }));
    }

    private interface LineCode {
        void write(List<Expression> ofX, Expression factor, Expression coefficients);
    }

    private static void eachLine(
            MethodCode code, Packs packs, Shape shape, Expression table, long pack, LineCode body) {
        List<Expression> ofX = IntStream.range(0, shape.terms)
                .mapToObj(k -> code.let(packs.load(code.plus(table, k * pack))))
                .toList();
        Local line = code.variable(code.argument(2).value());
        code.walk(code.plus(table, shape.terms * pack), code.of(shape.lines()), pack, factor -> {
            body.write(ofX, packs.load(factor), code.address(line.value()));
            code.advance(line, code.of(shape.terms * pack));
        });
    }

    private static List<Expression> polynomials(MethodCode code, Packs packs, Expression coordinate, int terms) {
        Expression x = code.let(packs.load(coordinate));
        Expression twice = code.let(packs.add(x, x));
        Expression[] all = new Expression[terms];
        for (int k = 0; k < terms; k++) {
            all[k] = k == 0
                    ? code.let(packs.of(1))
                    : k == 1 ? x : code.let(packs.subtract(packs.multiply(twice, all[k - 1]), all[k - 2]));
        }
        return List.of(all);
    }

    private static void storeAll(MethodCode code, Packs packs, Expression start, List<Expression> values, long pack) {
        for (int i = 0; i < values.size(); i++) {
            packs.store(code.plus(start, i * pack), values.get(i));
        }
    }
}
