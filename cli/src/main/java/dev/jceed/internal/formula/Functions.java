package dev.jceed.internal.formula;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;

/** The functions that a formula may call. */
final class Functions {
    record Definition(int arity, Function<Term[], Term> call) {}

    private static final Map<String, Definition> ALL = new LinkedHashMap<>();

    static {
        unary("sin", Math::sin);
        unary("cos", Math::cos);
        unary("tan", Math::tan);
        unary("asin", Math::asin);
        unary("acos", Math::acos);
        unary("atan", Math::atan);
        unary("sinh", Math::sinh);
        unary("cosh", Math::cosh);
        unary("tanh", Math::tanh);
        unary("exp", Math::exp);
        unary("log", Math::log);
        unary("ln", Math::log);
        unary("log10", Math::log10);
        unary("sqrt", Math::sqrt);
        unary("cbrt", Math::cbrt);
        unary("abs", Math::abs);
        unary("sign", Math::signum);
        unary("floor", Math::floor);
        unary("ceil", Math::ceil);
        binary("atan2", Math::atan2);
        binary("hypot", Math::hypot);
        binary("pow", Math::pow);
        binary("min", Math::min);
        binary("max", Math::max);
        ALL.put("if", new Definition(3, terms -> values -> {
            double condition = terms[0].at(values);
            return Double.isNaN(condition) ? condition : terms[condition != 0 ? 1 : 2].at(values);
        }));
    }

    private Functions() {}

    static Optional<Definition> named(String name) {
        return Optional.ofNullable(ALL.get(name));
    }

    static String names() {
        return String.join(", ", ALL.keySet());
    }

    private static void unary(String name, DoubleUnaryOperator function) {
        ALL.put(name, new Definition(1, terms -> values -> function.applyAsDouble(terms[0].at(values))));
    }

    private static void binary(String name, DoubleBinaryOperator function) {
        ALL.put(
                name,
                new Definition(2, terms -> values -> function.applyAsDouble(terms[0].at(values), terms[1].at(values))));
    }
}
