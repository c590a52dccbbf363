/** Lets the internal packages reach a few package-private members of the API's classes. */
package dev.jceed.internal.fem.access;
