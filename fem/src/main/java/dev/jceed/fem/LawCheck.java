package dev.jceed.fem;

import dev.jceed.Ceed;
import dev.jceed.CeedVector;
import dev.jceed.JacobianCheck;
import dev.jceed.internal.fem.solid.RestStiffnessCheck;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds a user's law whose stiffness, as jceed differentiates it, is not the derivative of its stress. */
final class LawCheck {
    private static final String CURE =
            ". Eigenvalues from a loop or a formula of your own, a bisection, or a special case"
                    + " with another slope can cause that. Use Tensor's mapEigenvalues, log, exp, sqrt or pow, end an iteration"
                    + " with a Newton step, and give a special case the slope of its surroundings";

    private LawCheck() {}

    /** Throws {@link IllegalArgumentException} for a law whose stiffness is wrong at no strain. */
    static void atRest(List<Material> materials, MethodHandles.Lookup lookup) {
        for (Material material : own(materials)) {
            RestStiffnessCheck.objection(material.atOnePoint(lookup)).ifPresent(objection -> {
                throw new IllegalArgumentException(
                        "the law of the " + material + " has a wrong derivative at rest: " + objection + CURE);
            });
        }
    }

    /** Names the law as the cause of a failure, if its stiffness is wrong at the last iterate. All ranks call this. */
    static Optional<String> at(Ceed ceed, Materials materials, CeedVector displacement) {
        List<Material> suspects = own(materials.all());
        if (suspects.isEmpty()) {
            return Optional.empty();
        }
        try (FormOperator forces = materials.stress().build(ceed)) {
            return forces.checkJacobian(displacement)
                    .worst()
                    .map(JacobianCheck.Mismatch::toString)
                    .map(mismatch -> suspects.stream()
                                    .map(Material::toString)
                                    .collect(Collectors.joining(" or of the ", "the law of the ", ""))
                            + " has a wrong derivative at this strain: the force in " + mismatch + CURE);
        } catch (IllegalArgumentException noForces) {
            // The forces at the iterate are not finite, which the failure already says.
            return Optional.empty();
        }
    }

    private static List<Material> own(List<Material> materials) {
        return materials.stream()
                .filter(material -> !material.isBuiltIn())
                .distinct()
                .toList();
    }
}
