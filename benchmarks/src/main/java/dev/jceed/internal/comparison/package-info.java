/**
 * Times jceed and an installed libCEED on the same card, and reports the ratios.
 *
 * <p>A run leaves one CSV file for each program and size in a folder. The table and the plot come from those alone.
 */
@NullMarked
package dev.jceed.internal.comparison;

import org.jspecify.annotations.NullMarked;
