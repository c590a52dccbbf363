package dev.jceed.fem;

import dev.jceed.CeedVector;
import dev.jceed.EntryList;
import dev.jceed.Operator;
import dev.jceed.internal.fem.form.FormPart;
import dev.jceed.internal.fem.solver.Workspace;
import java.util.List;

/** The sum over all ranks of a form's operator. The cells at the seam go first, and the rest work while messages travel. */
final class SummedOperator implements LinearMap {
    /** Some of the form's parts, as one operator. */
    private record Side(Operator operator, boolean readsUnknown) {
        static Side of(Operator operator, List<FormPart> parts) {
            return new Side(operator, parts.stream().anyMatch(FormPart::readsUnknown));
        }

        void apply(CeedVector input, CeedVector output) {
            if (readsUnknown) {
                operator.apply(input, output);
            } else {
                operator.applyTo(output);
            }
        }

        void add(CeedVector input, CeedVector output) {
            if (readsUnknown) {
                operator.add(input, output);
            } else {
                operator.addTo(output);
            }
        }
    }

    private final Operator own;
    private final Halo halo;
    private final LinearMap sum;

    /** @param own this rank's terms, which are the parts */
    SummedOperator(Workspace workspace, Distribution distribution, Operator own, List<FormPart> parts) {
        this.own = own;
        halo = new Halo(workspace, distribution);
        List<FormPart> seam =
                parts.stream().filter(part -> !part.patch().isOffSeam()).toList();
        List<FormPart> rest =
                parts.stream().filter(part -> part.patch().isOffSeam()).toList();
        sum = rest.isEmpty()
                ? halo.summed(Side.of(own, parts)::apply)
                : halo.summed(side(workspace, seam)::apply, side(workspace, rest)::add);
    }

    private Side side(Workspace workspace, List<FormPart> parts) {
        return Side.of(join(workspace, own.name(), parts), parts);
    }

    /** One operator of the parts, which closes with the workspace unless it is the only part. */
    static Operator join(Workspace workspace, String name, List<FormPart> parts) {
        if (parts.size() == 1) {
            return parts.getFirst().operator();
        }
        Operator composite = workspace
                .ceed()
                .composite(parts.stream().map(FormPart::operator).toList())
                .named(name)
                .build(workspace.arena());
        workspace.onClose(composite::close);
        return composite;
    }

    Operator own() {
        return own;
    }

    Halo halo() {
        return halo;
    }

    @Override
    public void apply(CeedVector input, CeedVector output) {
        sum.apply(input, output);
    }

    /** Overwrites the target with the diagonal, but for zeros in the fixed entries. */
    CeedVector diagonal(CeedVector target, EntryList fixed) {
        own.assembly().diagonal(target);
        target.fill(0, fixed);
        return Jacobi.summed(halo, target);
    }
}
