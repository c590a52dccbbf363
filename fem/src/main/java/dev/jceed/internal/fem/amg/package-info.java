/**
 * The set-up of smoothed aggregation: aggregates, prolongations and coarse matrices. It is written as parallel loops, so
 * it runs on the host's threads or on the device.
 */
package dev.jceed.internal.fem.amg;
