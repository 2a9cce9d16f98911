/** Going back to an older savepoint, or to no state at all. */
@NullMarked
package io.millrace.job.rewind;

import org.jspecify.annotations.NullMarked;
