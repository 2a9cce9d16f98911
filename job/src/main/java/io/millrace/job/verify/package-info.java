/**
 * Compares PostgreSQL (the source) with ClickHouse (the copy). It reads both as JDBC clients do,
 * and shares none of the job's decoders or path logic, so a mistake in those shows as a difference.
 */
@NullMarked
package io.millrace.job.verify;

import org.jspecify.annotations.NullMarked;
