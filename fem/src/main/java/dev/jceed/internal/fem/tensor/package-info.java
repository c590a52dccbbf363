/** Functions of a symmetric 3 x 3 matrix, in the Java that physics may use. */
package dev.jceed.internal.fem.tensor;
