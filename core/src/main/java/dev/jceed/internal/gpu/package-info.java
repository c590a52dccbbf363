/** The GPU engine, which knows no vendor: it queues generated kernels, and tracks what each vector is waiting for. */
package dev.jceed.internal.gpu;
