/** The state of a vector, and the checks that come before its arithmetic, its copies, its views and its loans. */
package dev.jceed.internal.vector;
