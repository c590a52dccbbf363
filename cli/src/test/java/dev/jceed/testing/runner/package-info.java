/**
 * The program behind {@code scripts/test} and a bundle's {@code bin/test}. It shares test methods among JVMs, each of which
 * is on one platform, since a JVM loads a vendor's library only once.
 */
package dev.jceed.testing.runner;
