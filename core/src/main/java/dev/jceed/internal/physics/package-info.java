/**
 * The physics compiler's front end: it executes a lambda's bytecode symbolically, once, into the IR.
 *
 * <p>{@link dev.jceed.internal.physics.PhysicsBody} is the entry point. Constants are evaluated during that execution, so
 * objects, calls and short loops vanish, and only arithmetic on fields and parameters is left. A <i>trip</i> is one iteration.
 */
package dev.jceed.internal.physics;
