/** Times whole commands on real parts, from reading the mesh to the last file, and CalculiX beside them. */
@NullMarked
package dev.jceed.internal.jobs;

import org.jspecify.annotations.NullMarked;
