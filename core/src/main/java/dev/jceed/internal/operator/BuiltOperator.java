package dev.jceed.internal.operator;

import dev.jceed.device.DeviceException;
import dev.jceed.internal.backend.Command;
import dev.jceed.internal.backend.CommandQueue;
import dev.jceed.internal.backend.Composition;
import dev.jceed.internal.backend.Executable;
import dev.jceed.internal.backend.Recorder;
import dev.jceed.internal.lifetime.Lifetime;
import dev.jceed.internal.physics.ParameterLayout;
import dev.jceed.internal.vector.VectorState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An operator that can be applied: one term, or a composite of others. But for {@link #apply}, callers hold the lock. */
public final class BuiltOperator {
    private static final List<String> FASTEST_FIRST = List.of("gen", "shared", "ref");

    /** Makes what closes with this operator. */
    public final OperatorFactory factory;

    public final Lifetime life;
    public final String name;

    /** The parts of a composite, which it does not own; empty for any other operator. */
    public final List<BuiltOperator> parts;

    private final List<OperatorTerm> terms;
    private final Operands operands;
    private final Composition composition;
    private final CommandQueue queue;

    BuiltOperator(
            OperatorFactory factory,
            String name,
            List<OperatorTerm> terms,
            List<BuiltOperator> parts,
            boolean sequential) {
        this.factory = factory;
        life = factory.owner();
        this.name = name;
        this.terms = terms;
        this.parts = parts;
        queue = factory.backend().queue();
        operands = new Operands(life, terms, sequential);
        try {
            List<Executable> executables =
                    terms.stream().map(term -> term.build(factory)).toList();
            composition = factory.backend().compose(life.toString(), executables, sequential, life.scope());
        } catch (DeviceException e) {
            throw new DeviceException("cannot build " + life + ": " + e.getMessage(), e);
        }
    }

    public boolean isComposite() {
        return !parts.isEmpty();
    }

    /** The term of an operator that is not a composite. */
    public OperatorTerm onlyTerm() {
        return terms.getFirst();
    }

    /** The terms in order. Throws if a part of a composite is closed. */
    public List<OperatorTerm> terms() {
        parts.forEach(part -> Operands.checkPart(life, part.onlyTerm()));
        return terms;
    }

    /** The terms, for deriving another operator. Throws unless all are open and none reads what another writes. */
    public List<OperatorTerm> independentTerms() {
        life.checkUsableBy(life);
        terms.forEach(term -> Operands.checkPart(life, term));
        operands.checkIndependent();
        return terms;
    }

    /** The length of the active input or output, which the operator must have. */
    public long activeLength(boolean output) {
        return output ? operands.outputLength : operands.inputLength;
    }

    /** Takes the lock, checks the vectors and queues the work. A repeated apply allocates nothing. */
    public void apply(@Nullable VectorState input, @Nullable VectorState output, Accumulation accumulation) {
        try (var _ = life.enterToQueue()) {
            Recorder recorder = queue.recorder();
            operands.prepare(input, output, accumulation, recorder == null);
            if (recorder == null) {
                queue.submit(commands());
            } else {
                recorder.add(() -> replayed(input, output, accumulation));
            }
        }
    }

    /** A recorded apply looks for its passive vectors and parameters at each replay, as the call itself would. */
    private List<Command> replayed(
            @Nullable VectorState input, @Nullable VectorState output, Accumulation accumulation) {
        life.checkUsableBy(life);
        operands.prepare(input, output, accumulation, false);
        return commands();
    }

    private List<Command> commands() {
        for (int i = 0; i < terms.size(); i++) {
            terms.get(i).deliverParameters();
        }
        return composition.prepareApply(operands.storages, operands.keeps);
    }

    public void bind(String field, VectorState vector) {
        life.checkNotRecording("binding a field of");
        if (isComposite()) {
            throw new IllegalArgumentException(
                    life + " is a composite, and has no field '" + field + "' of its own; bind the part's");
        }
        onlyTerm().bind(field, vector);
    }

    public void set(String parameter, Object value) {
        setWhere(
                term -> term.parameters.layout.has(parameter),
                (layout, slots) -> layout.set(slots, parameter, value),
                "a parameter '" + parameter + "'");
    }

    public void set(Record values) {
        setWhere(
                term -> term.hasParameters() && term.readParameters().getClass() == values.getClass(),
                (layout, slots) -> layout.setAll(slots, values),
                "parameters of the type " + values.getClass().getSimpleName());
    }

    /** A composite skips the parts that lack the parameter. Every other term checks the value before any takes it. */
    private void setWhere(Predicate<OperatorTerm> has, BiConsumer<ParameterLayout, double[]> change, String what) {
        life.checkNotRecording("setting a parameter of");
        List<Runnable> changes = terms().stream()
                .filter(has.or(_ -> !isComposite()))
                .map(term -> term.parameters.setting(change))
                .toList();
        if (changes.isEmpty()) {
            String known = allParameters().map(Record::toString).distinct().collect(Collectors.joining(", "));
            throw new IllegalArgumentException("no part of " + life + " has " + what + "; their parameters are "
                    + (known.isEmpty() ? "none" : known));
        }
        changes.forEach(Runnable::run);
    }

    /** A copy of the parameters of the first term that has any. */
    public Record parameters() {
        return allParameters().findFirst().orElseThrow(() -> new IllegalStateException(life + " has no parameters"));
    }

    private Stream<Record> allParameters() {
        return terms().stream().filter(OperatorTerm::hasParameters).map(OperatorTerm::readParameters);
    }

    public Executable.Description description() {
        OperatorTerm slowest = slowest(terms());
        Executable.Description how = slowest.description();
        return isComposite()
                ? new Executable.Description(
                        how.tier(), schedule() + "; " + slowest + " has " + how.reason(), "", false)
                : how;
    }

    /** The first of the terms on the slowest tier. */
    public static OperatorTerm slowest(List<OperatorTerm> terms) {
        return Collections.max(
                terms,
                Comparator.comparingInt(
                        term -> FASTEST_FIRST.indexOf(term.description().tier())));
    }

    private String schedule() {
        return terms.size() + " parts, " + composition.schedule();
    }

    /** Lines for a person, below the operator's name. */
    public List<String> describe() {
        if (!isComposite()) {
            return onlyTerm().describe();
        }
        List<String> lines = new ArrayList<>(List.of(schedule()));
        for (OperatorTerm term : terms()) {
            lines.add(term.toString());
            term.describe().forEach(line -> lines.add("  " + line));
        }
        return lines;
    }

    @Override
    public String toString() {
        return life.toString();
    }
}
