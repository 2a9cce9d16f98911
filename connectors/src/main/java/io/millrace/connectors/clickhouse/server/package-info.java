/** The connection to ClickHouse, and all SQL that is sent to it. */
@NullMarked
package io.millrace.connectors.clickhouse.server;

import org.jspecify.annotations.NullMarked;
