/** What the material point method decides on the host with plain numbers: whether a step keeps the energy, and its length. */
package dev.jceed.internal.fem.points;
