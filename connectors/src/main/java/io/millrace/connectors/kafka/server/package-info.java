/** Where Kafka is, and what can be asked of it outside the job. */
@NullMarked
package io.millrace.connectors.kafka.server;

import org.jspecify.annotations.NullMarked;
