package dev.jceed.internal.gpu.source;

import dev.jceed.internal.plan.OperatorPlan;
import dev.jceed.internal.plan.Space;

/** The kernel of an operator with no basis: one thread a point. */
final class PointwiseKernel {
    private static final String NAME = "jceed_pointwise";
    private static final int THREADS = 256;

    private PointwiseKernel() {}

    static KernelSource generate(OperatorPlan plan) {
        long items = plan.elements() * plan.points();
        Signature signature = new Signature();
        signature.use("long long", "first", new Argument.FirstItem());
        signature.number("items", items);
        signature.use("int", "points", new Argument.Fixed(plan.points()));
        Addressing addressing = new Addressing(signature, _ -> "points");
        PointStage physics = new PointStage(plan, signature);
        for (Space space : plan.spaces()) {
            PassThrough leg = new PassThrough(addressing, space, new Node("point", "0"));
            if (space.output()) {
                physics.write(space, leg);
            } else if (physics.needs(space)) {
                physics.read(space, leg);
            }
        }
        Code call = new Code();
        physics.writeCall(call);

        Code code = new Code();
        code.block(signature.head(NAME, THREADS, 1), () -> {
            code.line("const long long item = first + (long long)blockIdx.x * $ + threadIdx.x;", THREADS);
            code.line("if (item >= items) return;");
            code.line("const bool live = true;");
            code.line("const long long e = item / points;");
            code.line("const int point = (int)(item - e * points);");
            addressing.declarePointers(code);
            code.append(call);
        });
        String text = String.join("\n", DeviceCode.COMMON, physics.definitions(), code.toString());
        return new KernelSource(NAME, text, signature.arguments(), items, THREADS, THREADS, 0, "one thread a point");
    }
}
