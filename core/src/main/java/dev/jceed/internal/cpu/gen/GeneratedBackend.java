package dev.jceed.internal.cpu.gen;

import dev.jceed.internal.backend.Algebra;
import dev.jceed.internal.backend.Executable;
import dev.jceed.internal.backend.Failure;
import dev.jceed.internal.cpu.HostAlgebra;
import dev.jceed.internal.cpu.HostBackend;
import dev.jceed.internal.cpu.bytecode.Simd;
import dev.jceed.internal.lifetime.Scope;
import dev.jceed.internal.plan.OperatorPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/** {@code /cpu/self/gen}. */
public final class GeneratedBackend extends HostBackend {
    /** The system property with which tests make small problems use several threads. */
    public static final String GRAIN_PROPERTY = "jceed.cpu.grain";

    /** About 20 microseconds. */
    private static final long GRAIN = 50_000;

    final Simd simd = Simd.choose();
    final Team team;
    private final Algebra algebra;

    /** The scope ends its threads. */
    public GeneratedBackend(OptionalInt threads, Scope scope) {
        Simd.logAdviceOnce();
        team = new Team(
                threads.orElse(Runtime.getRuntime().availableProcessors()),
                Math.max(1, Long.getLong(GRAIN_PROPERTY, GRAIN)));
        scope.onClose(team::close);
        algebra = new HostAlgebra(new TeamLoops(team));
    }

    /** What it would use on this machine, in lines. */
    public static List<String> diagnose() {
        List<String> lines = new ArrayList<>();
        lines.add("threads: " + Runtime.getRuntime().availableProcessors());
        lines.add("doubles in a SIMD vector: " + Simd.choose().lanes());
        Simd.advice().ifPresent(lines::add);
        return lines;
    }

    @Override
    public Algebra algebra() {
        return algebra;
    }

    @Override
    public boolean fits(OperatorPlan plan) {
        return true;
    }

    @Override
    public Executable build(OperatorPlan plan, Failure.Kind physicsFailure, Scope scope) {
        return new GeneratedOperator(this, plan, physicsFailure, scope);
    }
}
