package dev.jceed.internal.cpu;

import static java.util.Objects.requireNonNull;

import dev.jceed.internal.backend.Accumulation;
import dev.jceed.internal.backend.Executable;
import dev.jceed.internal.backend.Failure;
import dev.jceed.internal.backend.Storage;
import dev.jceed.internal.lifetime.Pin;
import dev.jceed.internal.model.TensorBasis;
import dev.jceed.internal.physics.Evaluator;
import dev.jceed.internal.physics.PhysicsFault;
import dev.jceed.internal.plan.Mode;
import dev.jceed.internal.plan.OperatorPlan;
import dev.jceed.internal.plan.Port;
import dev.jceed.internal.plan.Slot;
import dev.jceed.internal.plan.Space;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;

/** Applies an operator an element, a field and a point at a time. */
final class ReferenceOperator implements Executable {
    private final OperatorPlan plan;
    private final Failure.Kind physicsFailure;
    private final LongSupplier failureOrder;
    private final List<ReferenceField> inputs = new ArrayList<>();
    private final List<ReferenceField> outputs = new ArrayList<>();
    private final Pin pin = new Pin();
    private final int points;

    /** As {@code [field][slot][point]}. */
    private final double[][][] element;

    /** As {@code [field][slot]}. */
    private final double[][] point;

    private Evaluator evaluator;

    ReferenceOperator(OperatorPlan plan, Failure.Kind physicsFailure, LongSupplier failureOrder) {
        this.plan = plan;
        this.physicsFailure = physicsFailure;
        this.failureOrder = failureOrder;
        points = plan.points();
        element = plan.ports().stream()
                .map(port -> new double[port.size()][points])
                .toArray(double[][][]::new);
        point = plan.ports().stream().map(port -> new double[port.size()]).toArray(double[][]::new);
        for (Space space : plan.spaces()) {
            for (Port port : space.ports()) {
                (space.output() ? outputs : inputs).add(new ReferenceField(port, space.slot(), space.map()));
            }
        }
        for (Port port : plan.ports()) {
            if (port.mode() == Mode.WEIGHT) {
                tabulateWeights(requireNonNull(port.basis()), element[port.index()][0]);
            }
        }
        evaluator = plan.physics().evaluator(plan.physics().defaults());
    }

    private static void tabulateWeights(TensorBasis basis, double[] target) {
        double[] weights = basis.rule().weights();
        Arrays.setAll(target, point -> {
            double product = 1;
            for (int d = 0, rest = point; d < basis.dimension(); d++, rest /= weights.length) {
                product *= weights[rest % weights.length];
            }
            return product;
        });
    }

    @Override
    public Description description() {
        return new Description("ref", "the reference backend calls the lambda itself", "", false);
    }

    @Override
    public void setParameters(double[] slots) {
        evaluator = plan.physics().evaluator(slots.clone());
    }

    @Override
    public void apply(Storage[] vectors, Accumulation accumulation) {
        plan.physics().checkConstants();
        for (Storage vector : vectors) {
            if (vector instanceof HostStorage host && host.isOnLoan()) {
                pin.add(host.memory());
            }
        }
        pin.run(() -> run(vectors, accumulation));
    }

    private void run(Storage[] vectors, Accumulation accumulation) {
        Failure inherited = null;
        for (ReferenceField input : inputs) {
            inherited = Failure.first(inherited, vectors[input.vector()].failure());
        }
        for (ReferenceField output : outputs) {
            Storage vector = vectors[output.vector()];
            Slot slot = plan.slots().get(output.vector());
            if (!accumulation.keeps(slot)) {
                vector.fill(0);
            }
            vector.markWritten(Failure.first(vector.failure(), inherited));
        }
        if (inherited != null) {
            return;
        }
        try {
            for (long e = 0; e < plan.elements(); e++) {
                applyElement(e, vectors);
            }
        } catch (PhysicsFault fault) {
            String message = plan.label() + " failed: " + fault.getMessage();
            Failure failure = new Failure(physicsFailure, message, fault.getCause(), failureOrder.getAsLong());
            outputs.forEach(output -> vectors[output.vector()].addFailure(failure));
            throw failure.report();
        }
    }

    private void applyElement(long e, Storage[] vectors) {
        for (ReferenceField input : inputs) {
            input.gather(memory(vectors, input), e, element[input.port().index()]);
        }
        for (int q = 0; q < points; q++) {
            for (int field = 0; field < point.length; field++) {
                for (int slot = 0; slot < point[field].length; slot++) {
                    point[field][slot] = element[field][slot][q];
                }
            }
            evaluator.evaluate(point);
            for (int field = 0; field < point.length; field++) {
                for (int slot = 0; slot < point[field].length; slot++) {
                    element[field][slot][q] = point[field][slot];
                }
            }
        }
        for (ReferenceField output : outputs) {
            output.scatter(element[output.port().index()], e, memory(vectors, output));
        }
    }

    private static MemorySegment memory(Storage[] vectors, ReferenceField field) {
        return ((HostStorage) vectors[field.vector()]).memory();
    }
}
