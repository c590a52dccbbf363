/**
 * Finds a vendor's shared libraries at run time. A library that was found stays for the life of the JVM, because the
 * generated bindings are static. A search that failed leaves no trace and can be repeated.
 */
package dev.jceed.internal.bindings.loader;
