/** Canaries, and what they prove about periods. */
@NullMarked
package io.millrace.job.streams.completeness;

import org.jspecify.annotations.NullMarked;
