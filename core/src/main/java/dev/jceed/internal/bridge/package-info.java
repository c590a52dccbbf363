/** The public bridge's objects: checks and lifetimes around the engine's device. */
package dev.jceed.internal.bridge;
