/** Keyed state that is read a page at a time, and the routing that goes with it. */
@NullMarked
package io.millrace.job.state;

import org.jspecify.annotations.NullMarked;
