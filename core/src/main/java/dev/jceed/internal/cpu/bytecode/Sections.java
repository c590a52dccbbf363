package dev.jceed.internal.cpu.bytecode;

import static java.util.Objects.requireNonNull;

import dev.jceed.internal.ir.Memory;
import dev.jceed.internal.ir.Program;
import dev.jceed.internal.ir.Region;
import dev.jceed.internal.ir.Statement;
import dev.jceed.internal.ir.Value;
import dev.jceed.internal.ir.Value.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;

/**
 * Physics cut into sections that the JIT can compile, each a method. A section works on packs where its statements allow,
 * and otherwise a lane at a time. What passes between sections waits in a frame of temporaries, one for each point.
 */
public final class Sections {
    /** Of one section, in operations and twice its accesses to memory. */
    private static final int MOST_WEIGHT = 200;

    private static final int ACCESS = 2;

    /** Statements in order, and then the storing of some outputs. */
    static final class Section {
        final boolean packed;
        final List<Statement> statements = new ArrayList<>();

        /** Places among the program's yields. */
        final List<Integer> outputs = new ArrayList<>();

        /** What it has computed or loaded. */
        private final Set<Value> held = new HashSet<>();

        private int weight;

        private Section(boolean packed) {
            this.packed = packed;
        }

        private int weightOf(List<Value> operands) {
            return ACCESS
                    * (int) operands.stream()
                            .distinct()
                            .filter(v -> !held.contains(v))
                            .count();
        }
    }

    final Program program;
    private final List<Section> all = new ArrayList<>();

    /** The regions that are too long for the method of their statement. */
    private final IdentityHashMap<Region, List<Section>> outlined = new IdentityHashMap<>();

    private final Map<Value, Integer> sectionOf = new HashMap<>();
    private final Map<Variable, Section> definers = new HashMap<>();
    private final Map<Variable, Integer> temporaries = new HashMap<>();
    private final Map<Memory.Scratch, Integer> arrays = new HashMap<>();

    private final boolean countsTrips;

    /** Where the count of trips is a temporary, it is the first. */
    private int frameSize;

    public Sections(Program program, Simd simd) {
        this.program = program;
        boolean packs = simd.lanes() > 1;
        int lastEffect = 0;
        for (Statement statement :
                packs ? Flattening.of(program) : program.body().statements()) {
            boolean pure = statement instanceof Statement.Compute;
            int weight = weight(statement);
            int index = place(packs && PackedSection.takes(statement), reads(statement), pure ? 0 : lastEffect, weight);
            all.get(index).statements.add(statement);
            all.get(index).held.addAll(results(statement));
            results(statement).forEach(result -> sectionOf.put(result, index));
            lastEffect = pure ? lastEffect : index;
        }
        placeOutputs(packs);
        countsTrips = program.countsTrips();
        frameSize = countsTrips ? 1 : 0;
        for (Section section : all) {
            trace(section, section.statements);
            section.outputs.forEach(
                    output -> use(section, List.of(program.body().yields().get(output))));
        }
    }

    /** An output is stored by the section that computes it, unless that would grow too long. */
    private void placeOutputs(boolean packs) {
        List<Value> yields = program.body().yields();
        for (int output = 0; output < yields.size(); output++) {
            Integer index = sectionOf.get(yields.get(output));
            if (index == null || all.get(index).weight > MOST_WEIGHT * 5 / 4) {
                index = place(packs, List.of(yields.get(output)), 0, ACCESS);
            } else {
                all.get(index).weight += ACCESS;
            }
            all.get(index).outputs.add(output);
        }
    }

    /** Finds room in the last section of a kind, if that has the operands in time, or else in a new one. */
    private int place(boolean packed, List<Value> operands, int earliest, int weight) {
        int ready =
                operands.stream().mapToInt(v -> sectionOf.getOrDefault(v, 0)).reduce(earliest, Math::max);
        int index = all.size() - 1;
        while (index >= ready && all.get(index).packed != packed) {
            index--;
        }
        if (index < ready || all.get(index).weight + all.get(index).weightOf(operands) + weight > MOST_WEIGHT) {
            index = all.size();
            all.add(new Section(packed));
        }
        Section section = all.get(index);
        section.weight += section.weightOf(operands) + weight;
        section.held.addAll(operands);
        return index;
    }

    private static int weight(Statement statement) {
        int own = statement instanceof Statement.Compute compute ? PackedSection.weight(compute) : 1 + ACCESS;
        return own + statement.regions().stream().mapToInt(Sections::weight).sum();
    }

    private static int weight(Region region) {
        return region.yields().size()
                + region.statements().stream().mapToInt(Sections::weight).sum();
    }

    /** What a statement takes from outside itself. */
    private static List<Value> reads(Statement statement) {
        if (statement.regions().isEmpty()) {
            return statement.operands();
        }
        List<Value> reads = new ArrayList<>(statement.operands());
        Set<Variable> own = new HashSet<>(carried(statement));
        for (Region region : statement.regions()) {
            for (Statement inner : region.statements()) {
                reads.addAll(reads(inner));
                own.addAll(results(inner));
            }
            reads.addAll(region.yields());
        }
        reads.removeAll(own);
        return reads;
    }

    private static List<Variable> results(Statement statement) {
        return switch (statement) {
            case Statement.Compute compute -> List.of(compute.result());
            case Statement.Load load -> List.of(load.result());
            case Statement.Branch branch -> branch.results();
            case Statement.Loop loop -> loop.results();
            case Statement.Store _, Statement.Clear _, Statement.Fail _ -> List.of();
        };
    }

    private static List<Variable> carried(Statement statement) {
        return statement instanceof Statement.Loop loop ? loop.carried() : List.of();
    }

    /** Cuts the long regions, and gives a temporary to each variable that a method uses and another defines. */
    private void trace(Section method, List<Statement> statements) {
        for (Statement statement : statements) {
            use(method, statement.operands());
            carried(statement).forEach(variable -> definers.put(variable, method));
            if (statement instanceof Statement.Clear clear && !arrays.containsKey(clear.array())) {
                arrays.put(clear.array(), frameSize);
                frameSize += clear.array().length();
            }
            for (Region region : statement.regions()) {
                if (weight(statement) > MOST_WEIGHT) {
                    List<Section> pieces = cut(region);
                    outlined.put(region, pieces);
                    pieces.forEach(piece -> trace(piece, piece.statements));
                } else {
                    trace(method, region.statements());
                }
                use(method, region.yields());
            }
            results(statement).forEach(result -> definers.put(result, method));
        }
    }

    private static List<Section> cut(Region region) {
        List<Section> pieces = new ArrayList<>();
        for (Statement statement : region.statements()) {
            // It is not known yet which operands are in memory, so one is taken to be.
            int weight = weight(statement) + ACCESS;
            if (pieces.isEmpty() || pieces.getLast().weight + weight > MOST_WEIGHT) {
                pieces.add(new Section(false));
            }
            pieces.getLast().statements.add(statement);
            pieces.getLast().weight += weight;
        }
        return pieces;
    }

    private void use(Section method, List<Value> values) {
        for (Value value : values) {
            if (value instanceof Variable variable && !method.equals(definers.get(variable))) {
                temporaries.computeIfAbsent(variable, _ -> frameSize++);
            }
        }
    }

    /** Whether a point's outputs may lie where its inputs do, since all of those are read first. */
    public boolean worksInPlace() {
        return all.size() == 1;
    }

    List<Section> all() {
        return all;
    }

    /** Whether this is the first section that can hold a loop, in physics that counts their trips. */
    boolean startsCountingTrips(Section section) {
        return countsTrips
                && all.stream()
                        .filter(other -> !other.packed)
                        .findFirst()
                        .orElseThrow()
                        .equals(section);
    }

    /** The methods that hold a region's statements; none if these are written where they stand. */
    List<Section> piecesOf(Region region) {
        return outlined.getOrDefault(region, List.of());
    }

    OptionalInt temporary(Variable variable) {
        Integer index = temporaries.get(variable);
        return index == null ? OptionalInt.empty() : OptionalInt.of(index);
    }

    /** The temporary that is the array's first entry. */
    int start(Memory.Scratch array) {
        return requireNonNull(arrays.get(array));
    }

    int frameSize() {
        return frameSize;
    }
}
