/** Who closes what, and when: scopes, ties to arenas, and keeping a caller's memory alive during a call. */
package dev.jceed.internal.lifetime;
