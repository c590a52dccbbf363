/** What solid mechanics does on the host with plain arrays: checkpoint files, and the check that a body is held. */
package dev.jceed.internal.fem.solid;
