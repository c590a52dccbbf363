package dev.jceed.internal.gpu.source;

import dev.jceed.internal.ir.Program;
import dev.jceed.internal.plan.OperatorPlan;
import dev.jceed.internal.plan.Port;
import dev.jceed.internal.plan.Space;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The call of the physics at one point: reads the input fields from their legs, and hands the outputs to theirs. */
final class PointStage {
    /** More parameters than this live in device memory, since a kernel's arguments have 4 KiB in all. */
    private static final int MOST_PARAMETERS_BY_VALUE = 128;

    private final OperatorPlan plan;
    private final Program program;
    private final Signature signature;
    private final Map<Port, List<String>> inputs = new HashMap<>();
    private final List<String> outputs = new ArrayList<>();

    PointStage(OperatorPlan plan, Signature signature) {
        this.plan = plan;
        this.signature = signature;
        program = plan.physics().program();
    }

    /** Whether the space is an output, or an input that the physics reads. */
    boolean needs(Space space) {
        return space.output() || space.ports().stream().anyMatch(port -> program.reads(port.index()));
    }

    void read(Space space, Leg.Input leg) {
        for (Port port : space.ports()) {
            List<String> slots = new ArrayList<>();
            for (int slot = 0; slot < port.size(); slot++) {
                slots.add(leg.read(Leg.direction(port.mode(), slot, space.components()), slot % space.components()));
            }
            inputs.put(port, slots);
        }
    }

    void read(Port weight, String expression) {
        inputs.put(weight, List.of(expression));
    }

    /** Fields of one space that are evaluated alike are summed before they leave. */
    void write(Space space, Leg.Output leg) {
        record Target(int direction, int component) {}

        Map<Target, String> sums = new LinkedHashMap<>();
        for (Port port : space.ports()) {
            for (int slot = 0; slot < port.size(); slot++) {
                Target target =
                        new Target(Leg.direction(port.mode(), slot, space.components()), slot % space.components());
                sums.merge(target, Code.fill("f$[$]", port.index(), slot), (a, b) -> a + " + " + b);
            }
        }
        sums.forEach((target, sum) -> outputs.add(leg.write(target.direction, target.component, sum)));
    }

    /** The physics and the type of its parameters, which stand before the kernel. */
    String definitions() {
        String parameters =
                passesByValue() ? Code.fill("struct Parameters { double slots[$]; };\n", parameterCount()) : "";
        return parameters + PhysicsSource.print(program);
    }

    void writeCall(Code code) {
        StringBuilder call = new StringBuilder("physics(").append(parameters());
        for (Port port : plan.ports()) {
            List<String> slots = inputs.getOrDefault(port, List.of());
            if (slots.size() > 1) {
                code.line("const double f$[$] = {", port.index(), port.size());
                slots.forEach(slot -> code.line("    $,", slot));
                code.line("};");
            } else {
                String type = port.output() ? "double" : "const double";
                code.line("$ f$[$] = {$};", type, port.index(), port.size(), String.join("", slots));
            }
            call.append(", f").append(port.index());
        }
        if (program.faults().isEmpty()) {
            code.line("$);", call);
        } else {
            code.line("const int fault = live ? $) : 0;", call);
            code.line("if (fault != 0) *$ = fault;", signature.use("int*", "fault_code", new Argument.FaultCode()));
        }
        outputs.forEach(code::line);
    }

    private String parameters() {
        if (parameterCount() == 0) {
            return "nullptr";
        }
        return passesByValue()
                ? signature.use("Parameters", "parameters", new Argument.ParameterValues(parameterCount())) + ".slots"
                : signature.use("const double* __restrict__", "parameters", new Argument.ParameterAddress());
    }

    /** An argument that is indexed by data would be copied to each thread's slow, private memory. */
    private boolean passesByValue() {
        return parameterCount() > 0 && parameterCount() <= MOST_PARAMETERS_BY_VALUE && !program.indexesParameters();
    }

    private int parameterCount() {
        return plan.physics().layout().size();
    }
}
