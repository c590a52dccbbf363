/**
 * The physics compiler's front end: it executes a lambda's bytecode symbolically, once, into the IR.
 *
 * <p>{@link dev.jceed.internal.physics.Physics} is the way in. What is constant stays concrete during that execution,
 * so objects, calls and short loops vanish, and only arithmetic on fields and parameters is left.
 */
package dev.jceed.internal.physics;
