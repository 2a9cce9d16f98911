/** The Flink source of one Kafka table. */
@NullMarked
package io.millrace.connectors.kafka.source;

import org.jspecify.annotations.NullMarked;
