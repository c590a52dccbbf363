/**
 * Times jceed and an installed libCEED on the same card, and reports the ratios.
 *
 * <p>A run leaves CSV files in a folder: for the bake-off one for each program and size, and one for all other
 * studies. The tables and the plots come from those alone.
 */
@NullMarked
package dev.jceed.internal.comparison;

import org.jspecify.annotations.NullMarked;
