/** Takes a solid's load steps and time steps. */
package dev.jceed.internal.fem.stepping;
