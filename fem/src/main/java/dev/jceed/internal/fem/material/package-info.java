/** Elastic laws at one point, as kernels run them. */
package dev.jceed.internal.fem.material;
