/** The numbers behind restrictions and bases: immutable, already checked, and the same for every backend. */
package dev.jceed.internal.model;
