/** An elastic body as it is posed: its materials, supports and loads, and the checks and stresses that follow from them. */
package dev.jceed.internal.fem.solid;
