/** Which streams there are, as the job finds them and as it tells ClickHouse. */
@NullMarked
package io.millrace.job.streams.catalog;

import org.jspecify.annotations.NullMarked;
