/** Parses resource strings such as {@code /gpu/cuda/gen:device_id=1}, and opens the backends that they name. */
package dev.jceed.internal.resource;
