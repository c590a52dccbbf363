/** Declares the fields of a QFunction, and has its body translated. */
package dev.jceed.internal.qfunction;
