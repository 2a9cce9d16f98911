/** Compares a table's definition with the table that ClickHouse has. */
@NullMarked
package io.millrace.connectors.clickhouse.schema;

import org.jspecify.annotations.NullMarked;
