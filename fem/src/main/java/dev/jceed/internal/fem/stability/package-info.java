/** Tests whether a solid's equilibrium is stable, and finds its buckling loads. */
package dev.jceed.internal.fem.stability;
