/** Applies batches to ClickHouse in order, once, and records each in the ledger. */
@NullMarked
package io.millrace.connectors.clickhouse.commit;

import org.jspecify.annotations.NullMarked;
