/** Filters and computed columns: CEL, with SQL's NULL and ClickHouse's numbers. */
@NullMarked
package io.millrace.connectors.row.expression;

import org.jspecify.annotations.NullMarked;
