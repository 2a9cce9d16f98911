/** Hierarchies, the paths that they give, and the moves that keep those paths true. */
@NullMarked
package io.millrace.job.hierarchy;

import org.jspecify.annotations.NullMarked;
