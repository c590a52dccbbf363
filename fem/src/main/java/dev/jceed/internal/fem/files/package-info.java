/** Writes files so that a reader, or a run that dies, never finds half of one. */
package dev.jceed.internal.fem.files;
