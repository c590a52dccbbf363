/** Annotations that jceed puts on its own classes. */
package dev.jceed.internal.annotation;
