package dev.jceed;

import dev.jceed.device.DeviceException;
import dev.jceed.internal.backend.Backend;
import dev.jceed.internal.backend.Composition;
import dev.jceed.internal.backend.Storage;
import dev.jceed.internal.lifetime.Lifetime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The sum of some operators, which it does not own. */
final class CompositeAction implements Action {
    private static final List<String> FASTEST_FIRST = List.of("gen", "shared", "ref");

    private final Lifetime life;
    private final List<SingleAction> terms;
    private final Composition composition;

    CompositeAction(Lifetime life, Backend backend, List<SingleAction> terms, boolean sequential) {
        this.life = life;
        this.terms = terms;
        try {
            composition = backend.compose(
                    life.toString(),
                    terms.stream().map(SingleAction::executable).toList(),
                    sequential,
                    life.scope());
        } catch (DeviceException e) {
            throw new DeviceException("cannot build " + life + ": " + e.getMessage(), e);
        }
    }

    /** Throws unless every part is open. */
    @Override
    public List<SingleAction> terms() {
        terms.forEach(term -> Operands.checkPart(life, term));
        return terms;
    }

    @Override
    public void apply(Storage[][] vectors, boolean[][] keeps) {
        for (int i = 0; i < terms.size(); i++) {
            terms.get(i).deliverParameters();
        }
        composition.apply(vectors, keeps);
    }

    @Override
    public void bind(String field, CeedVector vector) {
        throw new IllegalArgumentException(
                life + " is a composite, and has no field '" + field + "' of its own; bind the part's");
    }

    @Override
    public void set(String name, Object value) {
        setWhere(
                term -> term.hasParameter(name),
                term -> term.definition.parameters().setting(name, value),
                "a parameter '" + name + "'");
    }

    @Override
    public void set(Record values) {
        setWhere(
                term -> term.hasParameters() && term.parameters().getClass() == values.getClass(),
                term -> term.definition.parameters().setting(values),
                "parameters of the type " + values.getClass().getSimpleName());
    }

    /** Every part checks the value before any takes it. */
    private void setWhere(Predicate<SingleAction> has, Function<SingleAction, Runnable> setting, String what) {
        List<Runnable> changes = terms().stream().filter(has).map(setting).toList();
        if (changes.isEmpty()) {
            String known = terms.stream()
                    .filter(SingleAction::hasParameters)
                    .map(term -> term.parameters().toString())
                    .distinct()
                    .collect(Collectors.joining(", "));
            throw new IllegalArgumentException("no part of " + life + " has " + what + "; their parameters are "
                    + (known.isEmpty() ? "none" : known));
        }
        changes.forEach(Runnable::run);
    }

    @Override
    public Record parameters() {
        return terms().stream()
                .filter(SingleAction::hasParameters)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(life + " has no parameters"))
                .parameters();
    }

    @Override
    public Plan plan() {
        List<Plan> plans = terms().stream().map(SingleAction::plan).toList();
        String slowest = plans.stream()
                .map(Plan::tier)
                .max(Comparator.comparingInt(FASTEST_FIRST::indexOf))
                .orElseThrow();
        String reasons = terms.stream()
                .filter(term -> term.plan().tier().equals(slowest))
                .findFirst()
                .map(term -> term.life + " has " + term.plan().reason())
                .orElseThrow();
        return new Plan(slowest, terms.size() + " parts, " + composition.schedule() + "; " + reasons, "", false);
    }

    @Override
    public List<String> describe() {
        List<String> lines = new ArrayList<>(List.of(terms.size() + " parts, " + composition.schedule()));
        for (SingleAction term : terms()) {
            lines.add(term.life.toString());
            term.describe().forEach(line -> lines.add("  " + line));
        }
        return lines;
    }
}
