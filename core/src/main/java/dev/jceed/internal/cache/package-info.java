/**
 * Keeps compiled kernels, by content, from one process to the next. The cache only ever saves time: whatever is wrong
 * with its folder or its files, the worst outcome is another compilation.
 */
package dev.jceed.internal.cache;
