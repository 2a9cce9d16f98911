/** Keyed state, as pages of neighbouring ids or as entries of any key, and its routing. */
@NullMarked
package io.millrace.job.state;

import org.jspecify.annotations.NullMarked;
