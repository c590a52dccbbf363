/**
 * Matrix-free finite element operators. An operator is {@code E^T B^T D B E}: a {@link dev.jceed.Restriction} gathers
 * each element's nodes, a {@link dev.jceed.Basis} evaluates them at quadrature points, and a {@link
 * dev.jceed.QFunction} is the physics at one point. A {@link dev.jceed.Ceed} joins them into an {@link
 * dev.jceed.Operator} and runs it on {@link dev.jceed.CeedVector}s.
 *
 * <p>Bad input, an index too, throws {@link java.lang.IllegalArgumentException}, a call at the wrong time {@link
 * java.lang.IllegalStateException}, a failing device {@link dev.jceed.device.DeviceException}, and failing physics
 * {@link dev.jceed.PhysicsException}. No argument may be null.
 */
package dev.jceed;
