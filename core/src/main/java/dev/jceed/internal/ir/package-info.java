/**
 * The physics at one point, as a small structured SSA form: {@link dev.jceed.internal.ir.Program}.
 *
 * <p>{@link dev.jceed.internal.ir.ProgramBuilder} makes and simplifies a program, and {@link
 * dev.jceed.internal.ir.Interpreter} says what one means. Nothing here knows of bytecode or of a backend.
 */
package dev.jceed.internal.ir;
