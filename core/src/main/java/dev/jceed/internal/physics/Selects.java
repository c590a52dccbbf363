package dev.jceed.internal.physics;

import static dev.jceed.internal.physics.Datum.Special.NONE;

import dev.jceed.internal.ir.IndexedSelect;
import dev.jceed.internal.ir.Op;
import dev.jceed.internal.ir.ProgramBuilder;
import dev.jceed.internal.ir.Type;
import dev.jceed.internal.ir.Value;
import dev.jceed.internal.physics.Datum.Choice;
import dev.jceed.internal.physics.Datum.Scalar;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Selects among numbers or references at run time. An option that is NONE is known never to be selected. */
record Selects(ProgramBuilder builder) {

    Datum choose(Value condition, Datum whenTrue, Datum whenFalse) {
        if (condition instanceof Value.Constant constant) {
            return constant.bits() != 0 ? whenTrue : whenFalse;
        }
        if (whenTrue instanceof Scalar && whenFalse instanceof Scalar) {
            return new Scalar(builder.compute(Op.SELECT, condition, whenTrue.value(), whenFalse.value()));
        }
        Value index = builder.compute(Op.SELECT, condition, Value.ofInt(0), Value.ofInt(1));
        return combine(List.of(whenTrue, whenFalse), values -> IndexedSelect.select(builder, index, values));
    }

    /** The option at an index that is in range. */
    Datum pick(Value index, List<Datum> options) {
        if (index instanceof Value.Constant constant) {
            return options.get((int) constant.bits());
        }
        return combine(options, values -> IndexedSelect.pick(builder, index, values));
    }

    /** Applies a function with no effects to whichever object a reference is. */
    Datum map(Datum reference, UnaryOperator<Datum> function) {
        return reference instanceof Choice choice
                ? pick(
                        choice.selector(),
                        choice.options().stream().map(function).toList())
                : function.apply(reference);
    }

    /** As {@link #map}, but reads no table. So it is safe even where the reference has no valid value at run time. */
    Datum mapAnywhere(Datum reference, UnaryOperator<Datum> function) {
        return reference instanceof Choice choice
                ? combine(
                        choice.options().stream().map(function).toList(),
                        values -> IndexedSelect.select(builder, choice.selector(), values))
                : function.apply(reference);
    }

    /** Whether whichever object a reference is passes a test. */
    Value test(Datum reference, Predicate<Datum> test) {
        if (!(reference instanceof Choice choice)) {
            return Value.ofBoolean(test.test(reference));
        }
        List<Value> answers = choice.options().stream()
                .<Value>map(option -> Value.ofBoolean(test.test(option)))
                .toList();
        return IndexedSelect.select(builder, choice.selector(), answers);
    }

    private Datum combine(List<Datum> options, Function<List<Value>, Value> picker) {
        Datum sample = options.stream().filter(o -> o != NONE).findFirst().orElse(NONE);
        if (options.stream().allMatch(option -> option == NONE || option.equals(sample))) {
            return sample;
        }
        List<Value> values = new ArrayList<>();
        if (sample instanceof Scalar) {
            Value unused = new Value.Unused(sample.value().type());
            options.forEach(option -> values.add(option == NONE ? unused : option.value()));
            return new Scalar(picker.apply(values));
        }
        Map<Datum, Integer> distinct = new LinkedHashMap<>();
        UnaryOperator<Datum> number = object -> Scalar.ofInt(distinct.computeIfAbsent(object, _ -> distinct.size()));
        for (Datum option : options) {
            values.add(
                    option == NONE
                            ? new Value.Unused(Type.INT)
                            : mapAnywhere(option, number).value());
        }
        Value selector = picker.apply(values);
        List<Datum> objects = List.copyOf(distinct.keySet());
        return selector instanceof Value.Constant constant
                ? objects.get((int) constant.bits())
                : new Choice(selector, objects);
    }
}
