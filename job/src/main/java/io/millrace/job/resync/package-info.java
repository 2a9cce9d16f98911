/** Loads PostgreSQL tables again: one while all flow, or all under a new slot. */
@NullMarked
package io.millrace.job.resync;

import org.jspecify.annotations.NullMarked;
