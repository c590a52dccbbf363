/**
 * Runs hipRTC in a child process. Its LLVM takes over SIGSEGV, which a busy JVM raises all the time, and it crashes
 * on an architecture that it does not know. Neither may reach the user's JVM.
 */
package dev.jceed.internal.hip.compiler;
