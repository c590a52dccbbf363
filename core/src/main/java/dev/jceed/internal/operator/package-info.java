/** Connects the fields of an operator, builds it on a backend, and checks the vectors of each apply. */
package dev.jceed.internal.operator;
