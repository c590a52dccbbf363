/**
 * AMD's run-time compiler. Call {@code HiprtcLibrary.load} before any function of the generated {@code hiprtc_h}, and
 * only in a process of its own: hipRTC takes over signals that the JVM needs.
 */
package dev.jceed.internal.bindings.hiprtc;
