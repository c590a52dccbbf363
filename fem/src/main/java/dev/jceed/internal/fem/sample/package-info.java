/** Evaluates fields on the host at equally spaced points of each cell, for files and pictures. */
package dev.jceed.internal.fem.sample;
