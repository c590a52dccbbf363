/**
 * AMD GPUs, through the HIP runtime. The runtime lives in this JVM, and its compiler in a child process.
 */
package dev.jceed.internal.hip;
