/** The host's part of smoothed aggregation: aggregates, prolongations and coarse matrices, on flat arrays. */
package dev.jceed.internal.fem.amg;
