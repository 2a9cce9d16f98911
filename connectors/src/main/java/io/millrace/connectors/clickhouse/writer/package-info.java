/** Turns rows into compressed blocks, in parallel. */
@NullMarked
package io.millrace.connectors.clickhouse.writer;

import org.jspecify.annotations.NullMarked;
