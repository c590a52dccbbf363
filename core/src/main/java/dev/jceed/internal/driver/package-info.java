/**
 * What a GPU vendor supplies to the engine: devices, a compiler and a dialect. The calls are thin and unchecked, and
 * every failure is a {@code DeviceException}.
 */
package dev.jceed.internal.driver;
