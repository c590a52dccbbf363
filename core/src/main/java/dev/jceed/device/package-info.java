/**
 * The bridge to a GPU, for kernels and memory of your own beside jceed's. Get a {@link dev.jceed.device.Device} from
 * {@code Ceed.device()}.
 *
 * <p>Its objects live and close like vectors and operators: by {@code close}, with an arena, or with their {@code
 * Ceed}, in any order. Closing one waits for the queued work that uses it. Unlike the operator API, the bridge can
 * crash the process: nothing checks a kernel's arguments against its parameters, or a wrapped address.
 */
package dev.jceed.device;
