/** Writes tables of numbers. */
package dev.jceed.internal.fem.files;
