/** What the processes of one parallel run say to each other, whatever carries it. */
package dev.jceed.internal.fem.ranks;
