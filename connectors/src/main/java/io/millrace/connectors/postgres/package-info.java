/** The PostgreSQL source: loads beside the stream, on Flink CDC's incremental source. */
@NullMarked
package io.millrace.connectors.postgres;

import org.jspecify.annotations.NullMarked;
