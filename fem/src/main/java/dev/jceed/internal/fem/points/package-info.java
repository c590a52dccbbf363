/** The material point method: its kernels, the points and the grid on the device, and the balance of energy. */
package dev.jceed.internal.fem.points;
