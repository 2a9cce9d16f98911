/** PostgreSQL, Kafka and ClickHouse as child processes on loopback ports. */
@NullMarked
package io.millrace.sandbox.servers;

import org.jspecify.annotations.NullMarked;
