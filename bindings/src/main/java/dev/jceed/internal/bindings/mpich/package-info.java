/** MPICH, and Cray's and Intel's MPIs, which share its binary interface. Start at {@code MpichLibrary.load}. */
package dev.jceed.internal.bindings.mpich;
