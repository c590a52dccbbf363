/**
 * Turns a term of a form, which is in physical terms, into operators on reference elements. The package is open to core,
 * which reads what its bodies capture.
 */
package dev.jceed.internal.fem.form;
