/** Draws fields and curves into PNG files. It needs {@code java.base} alone, since the bundle has no {@code java.desktop}. */
package dev.jceed.internal.fem.plot;
