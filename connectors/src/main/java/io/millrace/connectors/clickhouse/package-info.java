/** The ClickHouse sink: writers make blocks, and the committer applies them once. */
@NullMarked
package io.millrace.connectors.clickhouse;

import org.jspecify.annotations.NullMarked;
