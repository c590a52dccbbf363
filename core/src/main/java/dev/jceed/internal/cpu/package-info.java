/**
 * What the two CPU backends share, in the classes named {@code Host}, and the reference backend: plain loops around the
 * user's own lambda, sharing no numerical code with the others.
 */
package dev.jceed.internal.cpu;
