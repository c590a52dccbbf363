/**
 * Runs tests on the platform that {@code jceed.test.platform} names: the CPU, a card, or a simulated runtime that is
 * built here with the system's g++. Start at {@link dev.jceed.testing.BackendTest}.
 */
package dev.jceed.testing;
