package dev.jceed.internal.qfunction;

import dev.jceed.internal.physics.PhysicsBody;
import java.util.List;

/** A translated QFunction, with its fields in the order of declaration. */
public record QFunctionDefinition(String name, List<QFunctionField> fields, PhysicsBody physics) {}
