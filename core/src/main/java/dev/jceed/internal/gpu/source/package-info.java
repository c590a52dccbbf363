/**
 * Writes the device code of an operator, the same for every vendor but for its dialect. The text depends on an
 * operator's structure alone: sizes, addresses and parameter values are arguments, and users' names never appear.
 */
package dev.jceed.internal.gpu.source;
