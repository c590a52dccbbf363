/** Says where the time of a run goes. It only ever observes: no result depends on it. */
package dev.jceed.internal.timing;
