/** Turns an operator's fields into the stages that any backend runs: which vector is gathered once for which fields. */
package dev.jceed.internal.plan;
