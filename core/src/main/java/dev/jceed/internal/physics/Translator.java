package dev.jceed.internal.physics;

import dev.jceed.internal.ir.Program;
import dev.jceed.internal.ir.Statement;
import dev.jceed.internal.ir.Value;
import dev.jceed.internal.physics.Datum.Scalar;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.objectweb.asm.Opcodes;

/** Calls a body with symbolic fields and parameters, and takes what is then in its outputs as the program. */
final class Translator {
    private Translator() {}

    static Translation translate(PhysicsBody.Source source, ParameterNode parameters, Constants constants) {
        return execute(
                new ClassFiles(),
                constants,
                source.adapters(),
                source.tripLimit(),
                execution -> run(execution, source, parameters));
    }

    /** Runs a symbolic execution, and starts it again whenever it finds that an array must live in memory. */
    static <T> T execute(
            ClassFiles classes,
            Constants constants,
            Set<Class<?>> adapters,
            int tripLimit,
            Function<Execution, T> body) {
        Set<ObjectType> inMemory = new HashSet<>();
        while (true) {
            Execution execution = new Execution(classes, constants, adapters, inMemory, tripLimit);
            try {
                return body.apply(execution);
            } catch (ArrayAccess.NeedsMemory restart) {
                inMemory.add(restart.shape);
            } catch (Paths.End end) {
                throw new Refusal(
                        "a body that fails on every input (" + execution.builder.lastFault() + ")",
                        "Correct that line, and check that the body takes the fields in the order of their declaration");
            } catch (StackOverflowError e) {
                throw new Refusal(
                        "a body whose branches nest too deeply for this thread's stack",
                        "Replace a long chain of cases by a table, or translate on a thread with a larger stack");
            }
        }
    }

    private static Translation run(Execution execution, PhysicsBody.Source source, ParameterNode parameters) {
        JvmState state = new JvmState(0, 0, new Heap(), Integer.MAX_VALUE);
        List<Program.Port> ports = source.ports();
        Datum[] fields = new Datum[ports.size()];
        Arrays.setAll(fields, field -> field(execution, source, field, state));
        Datum all = execution.allocate(
                state, new ObjectType.Array(double[][].class, fields.length, "", ""), fields.clone());

        Datum function = new Datum.Captured(source.function(), "the body");
        List<Datum> arguments = List.of(function, execution.fields.parameter(parameters), all);
        execution.inliner.call(
                Opcodes.INVOKEINTERFACE, PointFunction.class, "apply", "(Ljava/lang/Object;[[D)V", arguments, state);

        List<Value> outputs = new ArrayList<>();
        for (int field = 0; field < fields.length; field++) {
            int size = ports.get(field).output() ? ports.get(field).size() : 0;
            for (int slot = 0; slot < size; slot++) {
                Datum output = execution.arrays.load(fields[field], Value.ofInt(slot), state);
                outputs.add(output.value());
            }
        }
        Program program = execution.builder.build(ports, outputs, source.tripLimit());
        int scratch = program.statements().stream()
                .mapToInt(statement -> statement instanceof Statement.Clear clear
                        ? clear.array().length()
                        : 0)
                .sum();
        if (scratch > ArrayAccess.MAX_SCRATCH_LENGTH) {
            throw new Refusal(
                    "long local arrays with run-time indices that hold " + scratch
                            + " elements in all, where the limit is " + ArrayAccess.MAX_SCRATCH_LENGTH,
                    "Make one array and reuse it");
        }
        List<EarlyExit> earlyExits = execution.firstIterations.earlyExits(execution.builder.history());
        return new Translation(program, List.copyOf(source.fieldNames()), earlyExits, List.of());
    }

    private static Datum field(Execution execution, PhysicsBody.Source source, int field, JvmState state) {
        Program.Port port = source.ports().get(field);
        String name = source.fieldNames().get(field);
        Datum[] slots = new Datum[port.size()];
        Arrays.setAll(slots, slot -> new Scalar(port.output() ? Value.of(0.0) : new Value.Input(field, slot)));
        ObjectType.Array shape = new ObjectType.Array(double[].class, port.size(), name, port.output() ? "" : name);
        return execution.arrays.allocate(shape, slots, state);
    }
}
