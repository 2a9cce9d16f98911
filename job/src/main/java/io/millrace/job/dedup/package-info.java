/** Which of a key's rows wins, and the tombstones for those that lose their place. */
@NullMarked
package io.millrace.job.dedup;

import org.jspecify.annotations.NullMarked;
