/** Merges cold partitions, and drops their tombstones. */
@NullMarked
package io.millrace.connectors.clickhouse.compact;

import org.jspecify.annotations.NullMarked;
